"""Scripts that do not keep to a window's rhythm."""

import math

import pytest

from game import connect
from game.client.order_planner import MOST_UNANSWERED
from tests.support.table import Table


def test_one_update_catches_up_with_a_long_sleep():
    table = Table(bots=7)
    sleeper, awake = table.join("Ann", watch=True), table.join("Bo", watch=True)
    table.players.remove(sleeper)
    table.run(40)
    assert sleeper.link.queued > 256
    sleeper.update()
    awake.update()
    assert sleeper.link.queued == 0
    for seen, true in zip(sleeper.others, awake.others, strict=True):
        assert seen.hp == true.hp
        assert math.dist((seen.x, seen.y), (true.x, true.y)) < 0.3


def test_the_last_walk_counts_after_many_orders_without_an_update():
    table = Table()
    ann = table.join("Ann")
    table.players.remove(ann)
    for step in range(MOST_UNANSWERED + 10):
        ann.move_to(step % 2, 3)
        table.run(0.1)
    ann.move_to(-2, -2)
    assert len(ann.world.prediction.pending) == MOST_UNANSWERED
    table.players.append(ann)
    table.run(4)
    assert (ann.me.x, ann.me.y) == pytest.approx((-2, -2), abs=0.02)
    assert not table.disagreements()


@pytest.mark.parametrize("password", ["x" * 300, "x" * 5000, "\ud800", "read from a file\n"], ids=range(4))
def test_a_password_that_no_server_can_have_is_refused_with_the_reason(password):
    with pytest.raises(ConnectionError, match="characters that can be typed"):
        connect("127.0.0.1:0", password=password)
