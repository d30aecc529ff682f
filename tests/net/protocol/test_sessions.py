"""Both cores against each other, over the in-memory network."""

import itertools
import random
from collections import Counter

import pytest

from net import Closed, Connected, Limits, MessageTooLarge, QueueFull, Reason, State, StateChanged
from net.protocol import status
from net.protocol.client import MOST_TRIES
from net.protocol.datagrams import LARGEST_DATAGRAM, REKEY_AFTER
from tests.support.chatter import WIRE, Blip, Note, Pair, Recorder, numbers
from tests.support.network import Weather


def test_heartbeats_give_both_ends_the_round_trip_and_the_client_the_servers_clock():
    pair = Pair(Weather(rtt=0.15, jitter=0.02, loss=0.1))
    pair.run(5)
    assert pair.net.link.rtt == pytest.approx(0.15, abs=0.015)
    assert pair.peer.clock.rtt == pytest.approx(0.15, abs=0.015)
    assert pair.net.server_time == pytest.approx(pair.network.now, abs=0.015)
    assert 0.03 < pair.net.link.loss < 0.25


def test_a_change_of_delay_is_noticed_within_seconds():
    pair = Pair()
    pair.run(30)
    pair.weather.rtt = 0.25
    assert pair.run_until(lambda: pair.net.link.rtt > 0.24) < 5


def test_messages_travel_by_their_declared_reliability_and_sealed():
    pair = Pair()
    pair.host.datagrams.clear()
    pair.net.send(Note(1, b"secret" * 100))
    pair.net.send(Blip(2, b"secret" * 50))
    pair.run(0.2)
    assert (numbers(pair.heard[Note]), numbers(pair.heard[Blip])) == ([1], [2])
    assert [way for way, datagram in pair.host.datagrams if len(datagram) > 300] == ["up", "down"]
    assert not any(b"secret" in datagram for _, datagram in pair.host.datagrams)


def test_a_large_unreliable_message_goes_in_fragments():
    pair = Pair(Weather(rtt=0.05, jitter=0.02, repeats=0.3))
    data = random.Random(1).randbytes(100_000)
    pair.peer.send(Blip(1, data))
    pair.run(0.2)
    assert pair.heard[Blip] == [Blip(1, data)]
    assert max(len(datagram) for _, datagram in pair.host.datagrams) <= LARGEST_DATAGRAM


@pytest.mark.parametrize("kind", [Note, Blip])
def test_a_value_out_of_range_is_the_senders_error_and_costs_no_session(kind):
    pair = Pair()
    for send in (pair.net.send, pair.peer.send, pair.server.broadcast):
        with pytest.raises(ValueError, match=rf"{kind.__name__}\.number"):
            send(kind(-1))
    pair.net.send(Note(1))
    assert pair.blip_comes_back() and numbers(pair.heard[Note]) == [1]
    assert pair.handler.calls == ["joined"]


def test_one_address_cannot_use_up_everyones_status_replies():
    pair = Pair()
    pair.handler.status = lambda: Note(1)
    query = status.make_query(WIRE, bytes(8))
    for step in range(500):
        now = pair.network.now + step / 100
        for port in range(10):
            pair.server.datagram_received(query, ("10.6.6.6", port), now)
            pair.server.datagram_received(query, (f"2001:db8::{step}:{port}", 1, 0, 0), now)
        if step % 50 == 49:
            pair.server.datagram_received(query, ("10.0.0.2", 1), now)
    replies = Counter(address[0] for _, address in pair.server.datagrams)
    assert replies["10.0.0.2"] == 10 and 0 < replies["10.6.6.6"] <= 70


def test_a_sender_over_the_size_limit_gets_an_error_and_keeps_its_session():
    pair = Pair()
    with pytest.raises(MessageTooLarge, match="4,096"):
        pair.net.send(Blip(1, bytes(5000)))
    with pytest.raises(MessageTooLarge):
        pair.peer.send(Blip(1, bytes(1 << 20)))
    assert pair.blip_comes_back()


@pytest.mark.parametrize("open_ways", [{"up"}, {"down"}, set()])
@pytest.mark.parametrize("phase", [0, 0.3, 0.6, 0.9])
def test_tcp_takes_over_within_two_seconds_and_udp_comes_back(open_ways, phase):
    pair = Pair()
    pair.run(phase)
    pair.weather.udp = open_ways
    assert pair.run_until(lambda: pair.net.link.transport == "tcp" and not pair.peer.on_udp) < 2
    pair.run(8)
    assert pair.blip_comes_back()
    pair.weather.udp = {"up", "down"}
    assert pair.run_until(lambda: pair.net.link.transport == "udp" and pair.peer.on_udp) < 1
    assert pair.blip_comes_back()
    assert pair.handler.calls == ["joined"]


def test_heavy_loss_does_not_drive_a_session_off_udp():
    pair = Pair(Weather(rtt=0.25, jitter=0.02, loss=0.2))
    for _ in range(600):
        pair.run(0.1)
        assert pair.net.link.transport == "udp"


def test_only_a_fresh_authentic_datagram_moves_the_session():
    pair = Pair()
    old_address = pair.host.address
    pair.weather.udp = {"down"}
    pair.net.send(Blip(7))
    (_, delayed), (_, replayed) = pair.host.datagrams[-1], pair.host.datagrams[0]
    pair.weather.udp = {"up", "down"}
    pair.host.rebind()
    assert pair.blip_comes_back()
    for datagram in (replayed, delayed, delayed[:4] + b"\xff" * 30):
        pair.server.datagram_received(datagram, old_address, pair.network.now)
        assert pair.peer.udp_address == pair.host.address
    assert numbers(pair.handler.messages) == [1, 7]


def test_a_client_on_a_new_network_is_followed_once_it_answers_there():
    pair = Pair()
    pair.host.address = "10.9.9.9", 1234
    pair.net.send(Blip(1))
    pair.run(0.2)
    assert pair.peer.udp_address == pair.host.address
    assert pair.blip_comes_back()


def test_a_forged_address_is_sent_no_more_than_it_sent():
    pair, victim = Pair(), ("10.6.6.6", 53)
    pair.weather.udp = set()
    pair.net.send(Blip(1, bytes(10)))
    forged = pair.host.datagrams[-1][1]
    pair.server.datagram_received(forged, victim, pair.network.now)
    pair.peer.send(Blip(2, bytes(1000)))
    (probe,) = [datagram for datagram, address in pair.server.datagrams if address == victim]
    assert len(probe) <= len(forged)


def test_worn_out_keys_are_replaced_without_a_stall_or_a_repeated_nonce():
    pair = Pair(Weather(rtt=0.05, jitter=0.02))
    pair.host.core.session.encryptor.counter = pair.peer.encryptor.counter = REKEY_AFTER - 5
    pair.host.datagrams.clear()
    for number in range(10):
        pair.net.send(Blip(number))
    pair.run(3)
    assert sorted(numbers(pair.heard[Blip])) == list(range(10))
    assert pair.handler.calls == ["joined", "resumed"]
    assert pair.peer.encryptor.counter < 100
    labels_and_counters = [datagram[:9] for way, datagram in pair.host.datagrams if way == "up"]
    assert len(set(labels_and_counters)) == len(labels_and_counters)
    assert pair.blip_comes_back()


@pytest.mark.parametrize("seed", range(3))
def test_reliable_messages_arrive_exactly_once_and_in_order_across_cuts(seed):
    pair = Pair(Weather(rtt=0.1, jitter=0.02, loss=0.1, repeats=0.1), seed=seed)
    dice = random.Random(seed)
    for number in range(400):
        assert pair.net.send(Note(number))
        pair.run(0.05)
        if dice.random() < 0.03:
            pair.host.cut()
    pair.run(15)
    assert pair.handler.calls.count("resumed") >= 3
    assert numbers(pair.handler.messages) == numbers(pair.heard[Note]) == list(range(400))


def test_a_silent_connection_is_replaced_and_its_late_close_changes_nothing():
    pair = Pair()
    (old,) = pair.host.lines
    pair.host.strand()
    pair.net.send(Note(1))
    assert pair.run_until(lambda: pair.heard[Note]) < 8
    pair.server.connection_lost(old.connection)
    pair.net.send(Note(2))
    pair.run(7)
    assert numbers(pair.heard[Note]) == [1, 2]
    assert pair.handler.calls == ["joined", "resumed"]


@pytest.mark.parametrize(
    ("token", "reason"), [(b"", Reason.EXPIRED), (b"1", Reason.EXPIRED), (1, Reason.PROTOCOL)]
)
def test_a_resume_with_a_wrong_token_is_refused_for_good(token, reason):
    pair = Pair()
    pair.host.core._token = token
    pair.host.cut()
    pair.run(3)
    (closed,) = pair.heard[Closed]
    assert closed.failure.reason is reason
    assert pair.handler.calls == ["joined"]


def take_over(pair):
    """A second client resumes the session with the first one's token."""
    first = pair.host.core
    second, heard = pair.connect()
    second.core._token = first._token
    second.core.session.sent, second.core.session.received = first.session.sent, first.session.received
    pair.run_until(lambda: heard[Connected])
    return second, heard


@pytest.mark.parametrize("first_is", ["listening", "cut off", "asleep"])
def test_a_session_resumed_from_a_second_connection_is_lost_to_the_first_which_is_told(first_is):
    pair = Pair()
    pair.host.suspended = first_is == "asleep"
    if first_is == "cut off":
        pair.host.strand()
    second, heard = take_over(pair)
    if first_is == "listening":
        assert pair.run_until(lambda: pair.heard[Closed]) < 0.05
        assert "reconnecting" not in [event.new for event in pair.heard[StateChanged]]
    pair.run(8)
    pair.host.suspended = False
    pair.run(8)
    (closed,) = pair.heard[Closed]
    assert closed.failure.reason is Reason.EXPIRED and "another connection" in str(closed.failure)
    assert pair.handler.calls == ["joined", "resumed"]
    second.net.send(Note(1))
    pair.run(0.2)
    assert (numbers(heard[Note]), pair.heard[Note]) == ([1], [])


def test_a_client_that_never_got_its_new_token_resumes_with_the_old_one():
    pair = Pair()
    for resumes in (1, 2, 3):
        pair.host.cut()
        pair.run_until(lambda resumes=resumes: pair.handler.calls.count("resumed") == resumes)
        assert pair.host.core._token != pair.peer.token
    pair.run(1)
    assert pair.blip_comes_back() and not pair.heard[Closed]
    pair.net.close()
    pair.run(1)
    assert not pair.server._by_token


def test_a_token_from_before_a_restart_is_refused_with_the_advice_to_join_again():
    pair = Pair()
    pair.host.cut()
    pair.network.serve(WIRE, Recorder())
    pair.run(1)
    assert "join again" in str(pair.heard[Closed][0].failure)
    assert pair.net.state is State.DISCONNECTED


def test_a_resume_goes_only_to_the_same_server():
    pair = Pair()
    pair.host.cut()
    impostor = Recorder()
    pair.network.serve(WIRE, impostor, name="impostor")
    pair.run(1)
    assert pair.heard[Closed][0].failure.reason is Reason.FINGERPRINT_CHANGED
    assert not impostor.calls


def test_a_resume_needs_no_extra_slot():
    pair = Pair(limits=Limits(sessions=1, per_address=1))
    pair.host.strand()
    pair.weather.dark = True
    pair.run(6)
    other, _ = pair.connect()
    pair.run(1)
    assert other.net.state is State.DISCONNECTED
    pair.weather.dark = False
    pair.run_until(lambda: pair.net.state is State.CONNECTED)
    assert pair.handler.calls == ["joined", "timed out", "resumed"]


def test_reconnecting_backs_off_and_gives_up_and_the_server_lets_go():
    pair = Pair()
    pair.weather.dark = True
    times = []
    for tries in range(1, MOST_TRIES + 1):
        pair.run_until(lambda tries=tries: pair.net.link.tries == tries)
        times.append(pair.network.now)
    pauses = [later - earlier for earlier, later in itertools.pairwise(times)]
    assert pauses[0] < 0.4 and 2.5 < pauses[-1] < 5.5
    assert len({round(pause, 2) for pause in pauses[-8:]}) > 4
    pair.run(10)
    assert pair.heard[Closed][0].failure.reason is Reason.LOST
    assert [event.new for event in pair.heard[StateChanged]][2:] == ["reconnecting", "disconnected"]
    assert pair.handler.calls == ["joined", "timed out", "left: timed-out"]


def test_the_write_queue_is_bounded_and_says_so():
    pair = Pair(echo=False)
    pair.weather.dark = True
    with pytest.raises(QueueFull):
        for sent in range(1000):
            pair.net.send(Note(sent, bytes(4000)))
    pair.weather.dark = False
    pair.run(1)
    assert numbers(pair.handler.messages) == list(range(sent))


def test_a_client_that_stops_reading_skips_stale_messages_and_is_dropped_at_its_limit():
    pair = Pair(udp=False)
    pair.weather.reading = False
    for number in range(1000):
        pair.peer.send(Blip(number, bytes(1000)))
    pair.weather.reading = True
    pair.run(0.2)
    assert len(pair.heard[Blip]) < 50
    assert pair.heard[Blip][-1].number == 999

    pair.weather.reading = False
    for number in range(3000):
        pair.peer.send(Note(number, bytes(1000)))
    pair.run(0.1)
    assert pair.handler.calls == ["joined", "left: too-slow"]


def test_a_full_inbox_drops_the_oldest_unreliable_message_and_never_silently_a_reliable_one():
    pair = Pair(queue_limit=10, udp=False)
    pair.network.tickers.clear()
    for number in range(8):
        pair.peer.send(Blip(number))
        pair.peer.send(Note(number))
    pair.run(0.2)
    pair.net.update()
    assert (numbers(pair.heard[Note]), numbers(pair.heard[Blip])) == (list(range(8)), [6, 7])

    for number in range(20):
        pair.peer.send(Note(number))
    pair.run(0.5)
    pair.net.update()
    assert pair.heard[Closed][0].failure.reason is Reason.TOO_SLOW
