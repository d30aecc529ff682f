import random

import pytest

from game.tools.link_simulator import LinkConditions, LinkSimulator


def link(**conditions):
    return LinkSimulator(LinkConditions(**conditions), random.Random(1))


def test_datagrams_are_lost_repeated_and_delayed_each_on_its_own():
    bad = link(rtt=0.2, jitter=0.02, loss=0.2, repeats=0.5)
    fates = [bad.datagram_arrivals(0, "up", 9) for _ in range(4000)]
    shares = [sum(len(fate) == copies for fate in fates) / 4000 for copies in range(3)]
    assert shares == pytest.approx([0.2, 0.4, 0.4], abs=0.03)
    times = [time for fate in fates for time in fate]
    assert (min(times), max(times)) == pytest.approx((0.08, 0.12), abs=0.001)


@pytest.mark.parametrize("block", [{"udp": {"down"}}, {"largest": {"up": 8}}])
def test_one_way_can_be_blocked(block):
    assert [len(link(**block).datagram_arrivals(0, way, 9)) for way in ("up", "down")] == [0, 1]


def test_a_lost_piece_of_a_stream_comes_late_and_holds_up_the_next():
    bad = link(rtt=0.1, loss=1)
    repaired = bad.stream_arrival(0, 0)
    bad.conditions.loss = 0
    assert bad.stream_arrival(0.01, repaired) == repaired == pytest.approx(0.35)
    assert bad.stream_arrival(1, repaired) == pytest.approx(1.05)
