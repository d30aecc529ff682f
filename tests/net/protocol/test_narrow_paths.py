"""Paths that drop every datagram over some size, and let the small ones through."""

import pytest

from net.protocol.datagrams import LARGEST_DATAGRAM, LARGEST_PAYLOAD
from tests.support.chatter import Blip, Pair
from tests.support.network import Weather
from tests.support.table import Table

SIZES = [30, 100, 576, 1000, 1150]


@pytest.mark.parametrize("largest", SIZES)
@pytest.mark.parametrize("ways", [["up"], ["down"], ["up", "down"]])
@pytest.mark.parametrize("fragmented", [False, True])
def test_messages_get_through_again_within_seconds_and_udp_returns_with_the_path(largest, ways, fragmented):
    pair = Pair()
    pair.weather.largest = dict.fromkeys(ways, largest)
    blip = Blip(1, bytes(3000 if fragmented else largest - 20))

    def answered():
        pair.heard[Blip].clear()
        pair.net.send(blip)
        pair.run(0.1)
        return blip in pair.heard[Blip]

    assert not answered()
    assert pair.run_until(answered) < 3
    assert all(answered() for _ in range(50))
    pair.weather.largest = {}
    assert pair.run_until(lambda: pair.net.link.transport == "udp") < 1
    assert answered() and pair.handler.calls == ["joined"]


def test_a_heartbeat_is_padded_to_the_size_in_doubt_and_never_past_the_largest():
    pair = Pair()
    for size in range(60, LARGEST_PAYLOAD + 1):
        pair.peer.path_mtu.probe_size = size
        pair.peer.send_heartbeat(pair.network.now, udp=True)
        assert len(pair.server.datagrams.pop()[0]) - 21 in (size, min(size + 1, LARGEST_PAYLOAD))


@pytest.mark.parametrize("loss", [0, 0.1])
def test_a_wide_path_pays_for_padding_only_briefly(loss):
    pair = Pair(Weather(rtt=0.05, loss=loss))
    pair.net.send(Blip(1, bytes(3000)))
    pair.run(3)
    pair.host.datagrams.clear()
    pair.run(10)
    assert pair.net.link.transport == "udp"
    assert max(len(datagram) for _, datagram in pair.host.datagrams) < 100


def test_a_path_that_stays_narrow_never_gets_udp_and_is_tried_once_a_second():
    pair = Pair(Weather(rtt=0.05, largest={"down": 1000}))
    assert pair.net.link.transport == "tcp"
    pair.run(15)
    pair.host.datagrams.clear()
    pair.run(10)
    assert sum(len(datagram) for _, datagram in pair.host.datagrams) < 11 * (LARGEST_DATAGRAM + 100)


@pytest.mark.parametrize("largest", [100, 576, 1000])
@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_match_goes_on(largest, from_the_start):
    table = Table("deathmatch", room_size=32, bots=31)
    narrow = {"up": largest, "down": largest}
    ann = table.approach("Ann", Weather(rtt=0.05, largest=narrow if from_the_start else {}))
    assert table.run_until(lambda: ann.in_match) < 1
    table.run(4)
    if not from_the_start:
        ann.host.weather.largest, ann.host.weather.udp = narrow, {"up"}
        table.run(0.9)  # so that catching up takes large datagrams
        ann.host.weather.udp = {"up", "down"}
        table.run(3)
    for _ in range(6):
        ann.move_to(0, 0)
        due = table.room._snapshots._next
        table.run(0.5)
        assert ann.connection._snapshots.next_fact >= due
