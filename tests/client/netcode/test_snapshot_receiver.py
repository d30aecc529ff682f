"""Each fact is taken once and in order, whatever happens to the snapshots."""

import pytest

from game.client.netcode.snapshot_receiver import SnapshotReceiver
from game.messages import Keyframe, Snapshot
from game.sim.facts import Left


def take(receiver, *numbers):
    """Offers a snapshot of these facts, and returns the numbers of those that are taken."""
    snapshot = Snapshot(numbers[0], tuple(Left(number, 1) for number in numbers))
    return [fact.at for fact in receiver.take_snapshot(snapshot)]


@pytest.fixture
def receiver():
    receiver = SnapshotReceiver()
    assert receiver.take_keyframe(Keyframe(0, 0, 10, ()))
    assert receiver.acknowledge() == (10, False)
    return receiver


def test_facts_that_it_has_are_skipped(receiver):
    assert take(receiver, 10, 11) == [10, 11]
    assert take(receiver, 10, 11, 12) == [12]
    assert take(receiver, 10) == []


def test_a_gap_is_reported_and_nothing_beyond_it_is_taken(receiver):
    assert take(receiver, 11) == []
    assert receiver.acknowledgement_is_due(lossy=False)
    assert receiver.acknowledge() == (10, True)
    assert take(receiver, 10, 11) == [10, 11]
    assert receiver.acknowledge() == (12, False)


def test_news_is_acknowledged_only_on_a_lossy_link(receiver):
    take(receiver, 10)
    assert receiver.acknowledgement_is_due(lossy=True)
    assert not receiver.acknowledgement_is_due(lossy=False)


def test_a_repeat_is_acknowledged_on_any_link(receiver):
    take(receiver, 10)
    take(receiver, 10)
    assert receiver.acknowledgement_is_due(lossy=False)


def test_a_late_keyframe_does_not_turn_the_world_back(receiver):
    take(receiver, 10)
    assert not receiver.take_keyframe(Keyframe(0, 0, 10, ()))
    assert receiver.acknowledge() == (11, False)


def test_snapshots_that_overtook_another_are_taken_as_soon_as_it_comes(receiver):
    assert take(receiver, 13) == take(receiver, 11, 12) == take(receiver, 15) == []
    assert take(receiver, 10, 11) == [10, 11, 12, 13]
    assert take(receiver, 14) == [14, 15]


def test_only_the_last_few_early_snapshots_are_kept(receiver):
    for number in range(11, 1000):
        take(receiver, number)
    assert take(receiver, 10) == [10]


def test_snapshots_that_overtook_the_first_keyframe_are_kept_for_it():
    receiver = SnapshotReceiver()
    assert take(receiver, 0) == take(receiver, 9, 10, 11) == []
    assert receiver.take_keyframe(Keyframe(0, 0, 10, ()))
    assert [fact.at for fact in receiver.take_early()] == [10, 11]
    assert receiver.acknowledge() == (12, False)
