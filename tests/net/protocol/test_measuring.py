"""What a server believes of a client's link, with honest clients and with lying ones."""

import itertools

import pytest

from net.protocol.control import CONTROL, Heartbeat, Probe
from net.protocol.session import Session
from tests.support.chatter import Pair
from tests.support.network import Weather

REPAIR = 0.17
both_channels = pytest.mark.parametrize("udp", [True, False])


def tamper(pair, kind, meddle):
    """`meddle(message, send)` gets each of the client's heartbeats, or each answer to a challenge."""
    session = pair.host.core.session
    send = session.send_on

    def through(payload, udp):
        message = CONTROL.decode(payload)
        if type(message) is kind:
            meddle(message, lambda: send(CONTROL.encode(message), udp))
        else:
            send(payload, udp)

    session.send_on = through


def worst_delay(pair, seconds=40):
    return max(pair.run(0.1) or pair.peer.delay(REPAIR) for _ in range(seconds * 10))


@both_channels
@pytest.mark.parametrize("lies", [[0.4], [0.4, 0, 0], [4.9], [-0.4], [1e9]])
def test_backdated_echoes_change_nothing(udp, lies):
    pair, lies = Pair(Weather(rtt=0.002), udp=udp), itertools.cycle(lies)
    honest = worst_delay(pair, 3)

    def backdate(heartbeat, send):
        heartbeat.echo -= next(lies)
        send()

    tamper(pair, Heartbeat, backdate)
    assert worst_delay(pair) < honest + 0.001 < 0.02
    assert pair.peer.clock.rtt + 2 * pair.peer.clock.jitter < honest + 0.001


@pytest.mark.parametrize("how", ["claimed", "skipped counters"])
def test_loss_that_is_made_up_changes_nothing(how):
    pair = Pair(Weather(rtt=0.1))

    def make_up(heartbeat, send):
        if how == "claimed":
            heartbeat.loss = 300
        else:
            pair.host.core.session.encryptor.counter += 1
        send()

    tamper(pair, Heartbeat, make_up)
    assert worst_delay(pair) == pytest.approx(0.1, abs=0.001)
    assert pair.peer.loss > 0.1


def test_an_answer_counts_once_and_an_invented_one_never():
    pair = Pair(Weather(rtt=0.002))

    def repeat(probe, send):
        send()
        for _ in range(3):
            pair.network.at(pair.network.now + 0.4, send)
        Session.send_on(pair.host.core.session, CONTROL.encode(Probe(bytes(8))), udp=True)  # untampered

    tamper(pair, Probe, repeat)
    assert worst_delay(pair) < 0.003


@pytest.mark.parametrize("holds", [[0.4, 0, 0], [None, 0, 0.4, 0], [None]])
def test_holding_back_or_dropping_some_answers_gains_at_most_40_ms_and_a_round_trip(holds):
    pair, holds = Pair(Weather(rtt=0.002)), itertools.cycle(holds)

    def hold(_, send):
        if (seconds := next(holds)) is not None:
            pair.network.at(pair.network.now + seconds, send)

    def claim_loss(heartbeat, send):
        heartbeat.loss = 300
        send()

    tamper(pair, Probe, hold)
    tamper(pair, Heartbeat, claim_loss)
    assert worst_delay(pair) < 0.045


def test_holding_back_every_answer_is_a_slow_link_and_shows_as_one():
    pair = Pair(Weather(rtt=0.002))
    tamper(pair, Probe, lambda _, send: pair.network.at(pair.network.now + 0.3, send))
    for _ in range(600):
        pair.run(0.1)
        assert pair.peer.delay(REPAIR) <= 2 * pair.peer.clock.rtt + 0.041
    assert pair.peer.clock.rtt == pytest.approx(0.302, abs=0.005)


@pytest.mark.parametrize("open_ways", [{"up", "down"}, {"up"}, set()])
def test_an_honest_link_that_gets_worse_is_followed_within_seconds_and_so_is_its_recovery(open_ways):
    pair = Pair(Weather(rtt=0.02, udp=open_ways))
    pair.run(30)
    pair.weather.rtt = 0.25
    assert pair.run_until(lambda: pair.peer.delay() > 0.24) < 4
    pair.run(30)
    pair.weather.rtt = 0.02
    assert pair.run_until(lambda: pair.peer.clock.rtt < 0.04) < 4


def test_real_loss_and_jitter_are_allowed_for():
    pair = Pair(Weather(rtt=0.15, jitter=0.02, loss=0.1))
    pair.run(3)
    assert min(pair.run(0.1) or pair.peer.delay(REPAIR) for _ in range(300)) > 0.28
    assert 0.16 < pair.peer.delay() < 0.22


def test_a_steady_link_is_challenged_once_in_five_seconds():
    pair, answers = Pair(), []
    tamper(pair, Probe, lambda probe, send: (answers.append(probe), send()))
    pair.run(30)
    assert 5 <= len(answers) <= 6


def heartbeats_in_nine_seconds(pair, vouch):
    beats = []
    tamper(pair, Heartbeat, lambda heartbeat, send: (beats.append(heartbeat), send()))
    for _ in range(18):
        if vouch:
            pair.net.vouch_for_link()
        pair.run(0.5)
    return len(beats)


@pytest.mark.parametrize(("vouch", "beats"), [(False, 9), (True, 3)])
def test_vouching_for_a_clean_link_spares_two_heartbeats_in_three(vouch, beats):
    pair = Pair()
    pair.run(2)
    assert heartbeats_in_nine_seconds(pair, vouch) == beats and pair.net.link.transport == "udp"


def test_vouching_spares_none_on_a_lossy_link():
    assert heartbeats_in_nine_seconds(Pair(Weather(rtt=0.05, loss=0.2)), vouch=True) > 50


def test_dead_udp_is_still_noticed_after_a_spell_of_vouching():
    pair = Pair()
    heartbeats_in_nine_seconds(pair, vouch=True)
    pair.weather.udp = set()
    assert pair.run_until(lambda: pair.net.link.transport == "tcp") < 2.7
