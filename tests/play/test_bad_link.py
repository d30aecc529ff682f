"""Play over links that lose, delay, cut and stall."""

import logging
import random
import time
from collections import Counter, defaultdict

import pytest

from game.client import events
from game.messages import Orders
from game.sim.facts import Answer, Phase
from game.sim.orders import Attack
from game.sim.units import to_steps
from net import Limits
from net.protocol.datagrams import LARGEST_DATAGRAM
from tests.support.network import Weather
from tests.support.table import Table, hotel
from tests.support.trial import Trial, summary


def pair(weather=Weather, **options):
    table = Table(**options)
    ann, bo = table.join("Ann", weather()), table.join("Bo", weather())
    table.run_until(lambda: ann.others)
    return table, ann, bo


@pytest.mark.parametrize("mode", ["classic", "tests/play/ray.toml"])
def test_hotel_wifi_feels_local(mode):
    samples = defaultdict(list)
    for aside in (0, 1):
        table, ann, bo = pair(hotel, mode=mode)
        table.updated_elsewhere = True
        table.each_frame.append(Trial(ann, bo, table.network.clock, 1, aside, samples).frame)
        table.run(40)
    figures = summary(samples)
    assert len(samples["hit"]) > 10
    assert (figures["same frame"], figures["hit"], figures["near miss"]) == (1, 1, 0)
    assert figures["own step p99"] < 0.02 and figures["other step p99"] < 0.05
    assert max(figures["own step max"], figures["other step max"]) < 0.25
    assert figures["lag p99"] < 0.45


@pytest.mark.parametrize(("mode", "seed"), [("deathmatch", 1), ("teams", 2), ("last-standing", 3)])
def test_whole_matches_agree_and_deliver_exactly_once(tmp_path, mode, seed):
    goal = {"deathmatch": "", "teams": "teams = true", "last-standing": 'goal = "survival"'}[mode]
    rules = tmp_path / "short.toml"
    rules.write_text(f"{goal}\ntime_limit = 20\ncountdown = 1\nresults_time = 12\nrespawn_time = 1")
    table, dice = Table(str(rules), seed, bots=2), random.Random(seed)
    players = [table.join(name, hotel()) for name in ("Ann", "Bo", "Cy")]
    table.run(1)
    answers, said = Counter(), defaultdict(list)

    def count_answers():
        for player in players:
            answers[player] += sum(
                isinstance(f, Answer) and f.id == player.me.id for f in player.world.applied
            )

    table.each_frame.append(count_answers)
    for match in range(2):
        table.run_until(lambda: table.world.phase is Phase.FIGHT)
        while table.world.phase is not Phase.RESULTS:
            player = dice.choice(players)
            target = dice.choice(player.others)
            dice.choice([player.move_to, player.attack, player.dash])(
                target.x, target.y + dice.uniform(-1, 1)
            )
            if dice.random() < 0.06:
                said[player.me.name].append(f"{match} {table.network.now:.2f}")
                player.say(said[player.me.name][-1])
            if dice.random() < 0.015:
                player.host.cut()
            table.run(0.08)
        table.run_until(lambda: all(p.link.state == "connected" for p in players))
        table.run(3)
        assert not table.disagreements()
    for player in players:
        assert (
            answers[player]
            == player.world.prediction.pending.given
            == table.world.fighters[player.me.id].orders
            > 30
        )
        for name, lines in said.items():
            assert [line.text for line in player.chat if line.name == name] == lines


def test_a_room_of_256_gets_through_in_fragments_under_loss():
    table = Table(room_size=256, bots=255)
    ann = table.visit(Weather(rtt=0.25, jitter=0.02, loss=0.2))
    table.run(5)
    ann.join("Ann")
    table.run_until(lambda: ann.in_match, 8)
    assert len(ann.others) == 255
    sizes = [len(datagram) for way, datagram in ann.host.datagrams if way == "down"]
    assert max(sizes) <= LARGEST_DATAGRAM and sum(size > 1100 for size in sizes) > 15
    assert ann.link.bytes_in - sum(sizes) < 3000  # so the snapshot did not come by TCP
    table.run(3)
    table.run_until(lambda: ann.world.applied)
    assert table.room.match.now - ann.world.applied[-1].at < 1000


def test_the_last_snapshot_before_a_lull_is_repaired_even_on_a_clean_link():
    table, ann, bo = pair()
    table.run(5)
    bo.host.weather.udp = {"up"}
    ann.move_to(ann.me.x + 0.5, ann.me.y)
    table.run(0.1)
    bo.host.weather.udp = {"up", "down"}
    table.run(0.7)
    assert not table.disagreements()


@pytest.mark.parametrize(
    ("rtt", "seen_ago", "hits"), [(0.01, 80, True), (0.01, 300, False), (0.3, 350, True), (0.6, 650, False)]
)
def test_the_rewind_is_bounded_by_the_measured_delay_and_the_servers_setting(rtt, seen_ago, hits):
    table, ann, bo = pair(lambda: Weather(rtt=rtt), mode="tests/benchmarks/standard.toml")
    table.place((ann, 0, 0), (bo, 5, -8))
    bo.move_to(5, 19)
    table.run(2)
    target, at = table.world.fighters[bo.me.id], table.room.match.now + round(rtt * 500) + 40
    aim = to_steps(*target.position(at - seen_ago))
    ann.host.net.send(Orders(0, False, 0, (Attack(at, *aim, at - seen_ago),)))
    table.run(1)
    assert (target.hp == 75) == hits


def test_a_reset_costs_under_a_second_and_nothing_else():
    table, ann, bo = pair(lambda: Weather(rtt=0.03))
    table.place((ann, 0, 0))
    ann.host.cut()
    assert ann.link.state == "reconnecting"
    ann.move_to(0, 3)
    ann.say("back")
    assert table.run_until(lambda: bo.others[0].y > 0 and bo.chat) < 1
    table.run(2)
    assert (ann.me.y, ann.me.deaths) == (3, 0)
    assert not table.disagreements()


def test_a_fighter_outlives_a_short_silence_and_its_seat_a_long_one():
    table, ann, bo = pair(
        mode="tests/play/ray-teams.toml",
        arenas=("field",),
        room_size=2,
        limits=Limits(sessions=2, per_address=2),
    )
    table.run(3)
    table.place((ann, 0, 0), (bo, 1, 0))
    table.run(1)
    while bo.me.alive:
        ann.attack(bo.me.x, bo.me.y)
        table.run(0.7)
    before = ann.me.id, ann.me.name, ann.me.team, 1
    ann.host.weather.dark = True
    table.run(4)
    assert bo.others[0].alive
    table.run(2)
    assert not bo.others
    table.run(45)
    ann.host.weather.dark = False
    table.run_until(lambda: bo.others, 8)
    table.run(1)
    assert (ann.me.id, ann.me.name, ann.me.team, ann.me.kills) == before
    assert ann.me.deaths == 0
    ann.move_to(3, 3)
    table.run(3)
    assert (ann.me.x, ann.me.y) == (3, 3)
    assert not table.disagreements()


def test_a_seat_is_given_up_a_minute_after_the_time_out():
    table, ann, _ = pair()
    ann.host.suspended = True
    table.run(64)
    assert table.room.players == 2
    table.run(2)
    assert table.room.players == 1
    ann.host.suspended = False
    assert "join again" in str(table.run_until(lambda: ann.failure) and ann.failure)


@pytest.mark.parametrize("seconds", [3, 20])
def test_a_suspended_client_keeps_its_seat_with_no_burst_and_no_fast_forward(seconds):
    table, ann, bo = pair(lambda: Weather(rtt=0.03))
    table.place((ann, 0, 0), (bo, 5, 5))
    ann.host.weather.dark = True
    ann.attack(5, 5)
    ann.host.weather.dark, ann.host.suspended = False, True
    bo.attack(9, 9)
    bo.move_to(5, -0.5)
    table.run(seconds)
    ann.events.clear()
    ann.host.suspended = False
    table.run(0.5)
    assert not table.disagreements()
    assert [e for e in ann.events if isinstance(e, events.Attack) and e.fighter is not ann.me] == []
    table.run(2)
    assert (bo.me.hp, ann.me.alive, ann.me.deaths) == (100, True, seconds > 5)


@pytest.mark.parametrize("whose", ["client", "server", "both"])
def test_a_clock_that_jumps_ten_minutes_snaps_the_timeline(whose, monkeypatch):
    table, ann, bo = pair(lambda: Weather(rtt=0.03))
    table.place((ann, 0, 0), (bo, 6, 0))
    ticks = table.room._snapshots._tick
    monkeypatch.setattr(time, "time", lambda: 3600.0)
    if whose != "client":
        table.network.now += 600
    for host in table.network.hosts:
        host.skew += {"client": 600, "server": -600, "both": 0}[whose]
    table.run(2)
    assert table.room._snapshots._tick - ticks <= 62
    assert abs(ann.world.time - table.room.match.now) < 200
    ann.attack(6, 0)
    table.run(0.3)
    assert (bo.me.hp, bo.me.deaths) == (75, 0)
    assert not table.disagreements()


def test_the_resume_token_reaches_nobody_else(caplog):
    caplog.set_level(logging.DEBUG)
    table, ann, _ = pair()
    peer, broadcast = table.room.seats[0].peer, []
    other = table.room.seats[1].peer
    for name in ("send_reliable", "send_unreliable"):
        send = getattr(other, name)
        setattr(other, name, lambda payload, send=send: (broadcast.append(payload), send(payload)))
    ann.say("hi")
    ann.host.suspended = True
    table.run(6)
    ann.host.suspended = False
    table.run(2)
    recorded = repr(ann.world.sim.describe(0))  # all that a replay is made of
    everything = b"".join(broadcast) + (caplog.text + recorded).encode()
    assert b"Ann" in everything
    assert not any(
        form in everything for form in (peer.token, peer.token.hex().encode(), repr(peer.token).encode())
    )
