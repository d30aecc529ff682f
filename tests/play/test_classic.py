"""Classic rules as players see them, through the whole stack."""

import gc
import math
import weakref

import pytest

from game.client import events
from game.sim.moves import Refusal
from net import Failure, Reason
from tests.support.network import Weather
from tests.support.table import FRAME, Table


@pytest.fixture
def duel():
    table = Table()
    ann, bo = table.join("Ann", Weather(rtt=0.02)), table.join("Bo", Weather(rtt=0.02))
    table.place((ann, 0, 0), (bo, 6, 0))
    return table, ann, bo


def seen(player, kind):
    return [event for event in player.events if isinstance(event, kind)]


def test_players_see_who_is_there_who_enters_and_who_leaves():
    table = Table()
    ann = table.join("Ann")
    bo = table.join("Bo")
    assert [other.name for other in bo.others] == ["Ann"]
    assert (bo.me.hp, bo.me.alive) == (100, True)
    assert max(abs(bo.me.x), abs(bo.me.y)) <= 5
    table.run(0.2)
    assert [event.fighter.name for event in seen(ann, events.Entered)] == ["Bo"]
    bo.close()
    assert table.run_until(lambda: not ann.others) < 0.2
    assert [event.fighter.name for event in seen(ann, events.KnockOut)] == ["Bo"]


def test_a_click_moves_the_fighter_in_the_same_frame(duel):
    table, ann, _ = duel
    ann.update()
    table.network.now += FRAME
    ann.move_to(0, 9)
    ann.update()
    assert ann.me.y == pytest.approx(3 * FRAME, abs=0.005)
    assert ann.me.facing == pytest.approx(math.pi / 2)


def test_others_walk_evenly_at_any_frame_rate(duel):
    table, ann, bo = duel
    ann.move_to(0, 9)
    table.run(0.5)
    places = []
    for _ in range(100):
        table.network.step()
        bo.update()
        places.append(bo.others[0].y)
    assert [b - a for a, b in zip(places, places[1:], strict=False)] == pytest.approx([0.015] * 99, abs=0.001)  # noqa: RUF007
    table.run(3)
    assert (bo.others[0].x, bo.others[0].y) == (0, 9)


def test_four_hits_end_a_duel_and_the_loser_may_play_again(duel):
    table, ann, bo = duel
    for hp in (75, 50, 25, 0):
        ann.attack(6, 0)
        table.run(1.25)
        assert bo.me.hp == ann.others[0].hp == hp
    assert (ann.me.kills, bo.me.deaths, bo.me.alive) == (1, 1, False)
    assert len(seen(ann, events.Attack)) == len(seen(bo, events.Attack)) == 4
    table.run(5)
    assert not bo.me.alive
    bo.respawn()
    table.run(0.3)
    assert bo.me.hp == 100
    assert not table.disagreements()


def test_a_refused_attack_says_why(duel):
    table, ann, bo = duel
    ann.attack(6, 0)
    table.run(0.5)
    ann.attack(6, 0)
    ann.move_to(0, 9)
    table.run(1)
    ann.attack(6, 0)
    table.run(0.5)
    assert [event.reason for event in seen(ann, events.Refused)] == [Refusal.ATTACKING, Refusal.WALKING]
    assert bo.me.hp == 75
    assert ann.me.y > 4


def test_an_order_in_every_frame_is_thinned_and_the_last_one_counts(duel):
    table, ann, _ = duel
    for step in range(400):
        ann.move_to(step / 100, 2)
        table.network.step()
    table.run(2)
    assert (ann.me.x, ann.me.y) == pytest.approx((3.99, 2), abs=0.01)
    assert table.world.fighters[ann.me.id].orders <= 50
    assert not table.disagreements()


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e308, -1e308, 0])
def test_absurd_points_harm_nothing(duel, value):
    table, ann, bo = duel
    for order in (ann.attack, ann.dash, ann.move_to):
        order(value, value)
        table.run(0.1)
    table.run(10)
    assert max(abs(ann.me.x), abs(ann.me.y)) <= 20
    assert ann.link.state == bo.link.state == "connected"
    assert not table.disagreements()


def test_rooms_keep_their_fighters_and_chat_apart():
    table = Table()
    ann, bo, cy = table.join("Ann"), table.join("Bo", room="MAIN"), table.join("Cy", room="别处")
    ann.say("你好 <b>\x1b\n")
    bo.say("hi")
    table.run(0.2)
    assert [(line.name, line.text) for line in bo.chat] == [("Ann", "你好 <b>"), ("Bo", "hi")]
    assert (cy.chat, cy.others) == ([], [])


def test_team_chat_reaches_only_the_team():
    table = Table("teams")
    players = [table.join(name) for name in ("Ann", "Bo", "Cy", "Di")]
    players[0].say("left flank", team=True)
    table.run(0.2)
    assert [bool(p.chat) for p in players] == [p.me.team == players[0].me.team for p in players]


def test_a_full_room_refuses_players_but_not_watchers():
    table = Table(room_size=1)
    table.join("Ann")
    with pytest.raises(Failure, match="full") as refusal:
        table.join("Bo")
    assert refusal.value.reason is Reason.FULL
    watcher = table.join("Cy", watch=True)
    assert watcher.me is None
    assert [other.name for other in watcher.others] == ["Ann"]
    assert table.join("Di", room="").connection.room == "main 2"


def test_bots_give_way_to_people_and_come_back():
    table = Table(room_size=4, bots=4)
    ann, bo = table.join("Ann"), table.join("Bo")
    table.run(0.3)
    assert sorted(other.bot for other in ann.others) == [False, True, True]
    bo.close()
    table.run(0.3)
    assert [other.bot for other in ann.others] == [True] * 3


def test_an_empty_room_is_freed_without_the_garbage_collector():
    table = Table("teams", bots=2)
    ann = table.join("Ann")
    table.run(4)
    ann.move_to(1, 1)
    table.run(0.01)
    match = weakref.ref(table.room.match)
    gc.disable()
    try:
        ann.close()
        table.run(0.1)
        assert match() is None
    finally:
        gc.enable()


def test_only_someone_alone_on_a_private_server_can_pause():
    table = Table(private=True)
    ann = table.join("Ann")
    table.place((ann, 0, 0))
    ann.move_to(9, 0)
    ann.pause(True)
    table.run(10)
    assert ann.me.x < 0.3
    table.join("Bo")
    ann.pause(True)
    table.run(1)
    assert 2.5 < ann.me.x < 4

    public = Table()
    cy = public.join("Cy")
    cy.pause(True)
    public.run(0.2)
    assert not cy.connection.paused
