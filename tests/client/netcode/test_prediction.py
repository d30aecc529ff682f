"""What is drawn is the server's last word, plus the orders that it has not yet answered."""

import pytest

from game.client.netcode.prediction import Prediction
from game.sim.facts import Acknowledged, Attacked
from game.sim.orders import Attack, Walk
from game.sim.units import to_path
from tests.support.dojo import Dojo

EAST, SOUTH = Walk(0, to_path([(9, 0)])), Walk(1000, to_path([(3, 9)]))
END = 60_000  # ms, by when every walk is over


@pytest.fixture
def server():
    return Dojo("classic")


@pytest.fixture
def me(server):
    return server.enter((0, 0))[0]


@pytest.fixture
def prediction(server, me):
    prediction = Prediction()
    prediction.reconcile(server.world, me, 0)
    return prediction


def test_an_order_moves_the_copy_and_leaves_the_servers_word_alone(server, me, prediction):
    prediction.predict(server.world, EAST)
    assert prediction.fighter.position(1000) == (3, 0)
    assert me.position(1000) == (0, 0)


def test_the_prediction_is_what_the_server_decides(server, me, prediction):
    expected = [prediction.predict(server.world, order) for order in (EAST, SOUTH)]
    server.give(me, EAST)
    server.give(me, SOUTH)
    server.wait(1000)
    assert server.facts[-2:] == expected


def test_a_refusal_is_predicted_too(server, prediction):
    answers = [prediction.predict(server.world, Attack(at, 256, 0, at)) for at in (0, 100)]
    assert [type(answer) for answer in answers] == [Attacked, Acknowledged]


def test_an_old_answer_does_not_undo_a_newer_order(server, me, prediction):
    prediction.predict(server.world, EAST)
    prediction.predict(server.world, SOUTH)
    server.give(me, EAST)
    prediction.reconcile(server.world, me, 0)
    assert list(prediction.pending) == [SOUTH]
    assert prediction.fighter.position(END) == (3, 9)


def test_unanswered_orders_are_replayed_from_where_the_server_has_the_fighter(server, me, prediction):
    prediction.predict(server.world, EAST)
    server.put(me, -3, 0)
    prediction.reconcile(server.world, me, 0)
    assert prediction.fighter.position(1000) == (0, 0)
