"""A fact waits until the shown instant reaches it."""

from game.client.netcode.interpolation import InterpolationBuffer
from game.sim.facts import Left


def buffer_of(instants):
    buffer = InterpolationBuffer()
    buffer.add(Left(at, 1) for at in instants)
    return buffer


def test_facts_that_came_in_a_burst_leave_once_each_at_its_own_instant():
    buffer = buffer_of([100, 133, 166])
    assert [[fact.at for fact in buffer.due(time)] for time in (99, 100, 100, 170)] == [
        [],
        [100],
        [],
        [133, 166],
    ]


def test_a_late_fact_leaves_at_once():
    assert [fact.at for fact in buffer_of([100]).due(900)] == [100]


def test_a_flood_from_the_future_is_shown_early_and_not_stored():
    assert next(buffer_of(range(1000, 31_000)).due(0)).at == 1000
