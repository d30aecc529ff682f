"""What a client is sent, tick by tick, for what it has acknowledged."""

import math

import pytest

from game.messages import WIRE, Keyframe, Snapshot
from game.server.rooms.snapshot_delivery import SnapshotSender
from game.sim.combat.lag_compensation import REPEAT_INTERVAL
from game.sim.facts import Acknowledged, Spawned
from game.sim.units import TICK_RATE
from game.sim.world import World


class Link:
    """Stands in for a peer, and keeps what it is sent in one tick."""

    def __init__(self, loss=0.0):
        self.loss, self.on_udp, self.payloads = loss, True, []

    def send_unreliable(self, payload):
        self.payloads.append(payload)

    @property
    def got(self):
        return [WIRE.codec.decode(payload) for payload in self.payloads]


class Delivery:
    def __init__(self):
        self.sender, self.links = SnapshotSender(World()), []

    def add(self, loss=0.0):
        self.links.append(link := Link(loss))
        self.sender.add(link)
        return link

    def join(self, loss=0.0):
        """A client that has acknowledged its keyframe."""
        link = self.add(loss)
        self.tick()
        self.sender.confirm(link, link.got[0].next, missing=False)
        self.tick()
        return link

    def tick(self, *facts):
        for link in self.links:
            link.payloads.clear()
        self.sender.publish(0, list(facts))

    def between_ticks(self, time, *facts):
        for link in self.links:
            link.payloads.clear()
        self.sender.publish_between_ticks(time, list(facts))

    def quiet(self, link, ticks):
        """Run ticks without facts. Returns what the link got, by the tick's number from 1."""
        got = {}
        for number in range(1, ticks + 1):
            self.tick()
            if link.got:
                got[number] = link.got
        return got


@pytest.fixture
def room(monkeypatch):
    def send_to_all(links, payload):
        for link in links:
            link.send_unreliable(payload)

    monkeypatch.setattr("net.Peer.send_unreliable_to_all", send_to_all)
    return Delivery()


def changes(count):
    return tuple(Spawned(at, 1, 0, 0) for at in range(count))


A, B, C = changes(3)


def test_a_newcomer_gets_a_keyframe_in_place_of_the_past(room):
    room.tick(A, B)
    link = room.add()
    room.tick()
    (keyframe,) = link.got
    assert type(keyframe) is Keyframe and keyframe.next == 3


def test_a_keyframe_is_repeated_unchanged_until_it_is_acknowledged(room):
    link = room.add()
    first, *repeats = room.quiet(link, 10).values()
    assert len(repeats) >= 2 and all(repeat == first for repeat in repeats)
    room.sender.confirm(link, 1, missing=False)
    assert not any(type(got[0]) is Keyframe for got in room.quiet(link, 60).values())


def test_a_clean_link_gets_each_fact_once_in_the_tick_that_made_it(room):
    link = room.join()
    room.tick(A)
    assert link.got == [Snapshot(1, (A,))]
    room.tick(B, C)
    assert link.got == [Snapshot(2, (B, C))]


def test_a_lossy_link_gets_every_fact_since_its_acknowledged_baseline(room):
    link = room.join(loss=0.1)
    room.tick(A)
    room.tick(B)
    assert link.got == [Snapshot(1, (A, B))]
    room.sender.confirm(link, 2, missing=False)
    room.tick(C)
    assert link.got == [Snapshot(2, (B, C))]


def test_a_lossier_link_gets_more_repeats_and_an_acknowledgement_ends_them(room):
    fair, poor = room.join(loss=0.05), room.join(loss=0.2)
    room.tick(A)
    assert list(room.quiet(fair, 8)) == [1, 4, 8]
    room.tick(B)
    assert list(room.quiet(poor, 8)) == [1, 2, 3, 4, 5, 6, 8]
    room.sender.confirm(poor, 3, missing=False)
    assert not room.quiet(poor, 8)


def test_a_reported_gap_is_filled_and_streaming_resumes_two_seconds_later(room):
    link = room.join()
    room.tick(A)
    room.tick(B)
    room.sender.confirm(link, 1, missing=True)
    room.tick(C)
    assert link.got == [Snapshot(1, (A, B, C))]
    room.sender.confirm(link, 4, missing=False)
    room.quiet(link, 2 * TICK_RATE)
    room.tick(A)
    room.tick(B)
    assert link.got == [Snapshot(5, (B,))]


def test_an_empty_snapshot_shows_a_streaming_client_that_it_lost_the_last_one(room):
    link = room.join()
    room.tick(A)
    assert room.quiet(link, 40) == {6: [Snapshot(2, ())], 6 + TICK_RATE: [Snapshot(2, ())]}


def test_bookkeeping_waits_to_share_a_datagram_with_a_change_but_not_for_long(room):
    link, answer = room.join(), Acknowledged(0, 1)
    room.tick(answer)
    assert not link.got
    room.tick(A)
    assert link.got == [Snapshot(1, (answer, A))]
    room.tick(answer)
    assert room.quiet(link, 3) == {3: [Snapshot(3, (answer,))]}


def test_clients_on_one_baseline_share_one_encoding(room):
    one, other = room.join(loss=0.1), room.join(loss=0.2)
    room.tick(A)
    assert one.payloads[0] is other.payloads[0]


def test_a_client_far_behind_gets_one_catch_up_snapshot_and_deltas_from_its_end(room):
    link = room.join(loss=0.1)
    room.tick(*changes(300))
    assert link.got == [Snapshot(1, changes(300))]
    room.tick(A)
    assert link.got == [Snapshot(301, (A,))]


def test_a_client_whose_baseline_has_left_the_history_gets_a_keyframe(room):
    link = room.join(loss=0.1)
    room.tick(*changes(1000))
    room.tick(*changes(1000))
    room.tick()
    assert (type(link.got[0]), link.got[0].next) == (Keyframe, 2001)


@pytest.mark.parametrize("confirmed", [1, 99], ids=["stale", "of facts never sent"])
def test_a_wrong_acknowledgement_leaves_the_baseline_alone(room, confirmed):
    link = room.join(loss=0.1)
    room.tick(A)
    room.sender.confirm(link, 2, missing=False)
    room.sender.confirm(link, confirmed, missing=False)
    room.tick(B)
    assert link.got == [Snapshot(2, (B,))]


@pytest.mark.parametrize("loss", [0, 0.1])
def test_a_removed_client_gets_nothing(room, loss):
    link = room.join(loss)
    room.sender.remove(link)
    room.tick(A)
    assert not link.got


def test_a_change_between_ticks_leaves_at_once_and_is_not_streamed_again(room):
    link = room.join()
    room.between_ticks(1, A)
    assert link.got == [Snapshot(1, (A,))]
    room.tick()
    assert not link.got and room.sender.repeat_due == math.inf


@pytest.mark.parametrize(("loss", "copies"), [(0.02, 2), (0.1, 3), (0.3, 5)])
def test_a_lossy_link_gets_a_new_fact_again_well_before_the_next_tick(room, loss, copies):
    link, sent_at = room.join(loss), []
    for time in range(1, 33):
        room.between_ticks(time, *[A] * (time == 1))
        sent_at += [time] * (link.got == [Snapshot(1, (A,))])
    assert sent_at == [1 + copy * REPEAT_INTERVAL for copy in range(copies)]


def test_between_ticks_a_lossy_link_gets_only_the_newest_of_its_unacknowledged_facts(room):
    link = room.join(loss=0.1)
    room.tick(A)
    room.tick(B)
    room.between_ticks(1, C)
    assert link.got == [Snapshot(2, (B, C))]
