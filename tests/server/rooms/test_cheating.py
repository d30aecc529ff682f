"""Clients that write their own orders, through the real protocol."""

import itertools
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.messages import MOST_ORDERS, WIRE, Orders, Pause, Snapshot
from game.server.rooms.room import MOST_WAITING_ORDERS
from game.sim.combat.lag_compensation import allowed_rewind
from game.sim.facts import KnockedOut, Phase
from game.sim.orders import Attack, Dash, Order, Respawn, Walk
from game.sim.units import to_path, to_steps
from net import Reason
from tests.support.hostile import values_of
from tests.support.table import Table

WALLED = "version: 1\n\n" + "\n".join(["S....#....S"] + [".....#....."] * 8 + ["..........."])


class Cheat:
    def __init__(self, table):
        self.table = table
        self.player = table.join("Eve")
        self.seat = table.room.seats[-1]
        self.fighter = self.seat.fighter

    @property
    def now(self):
        return self.table.room.match.now

    @property
    def position(self):
        return self.fighter.position(self.now)

    def send(self, *orders):
        self.player.host.net.send(Orders(0, False, self.seat.next_order, orders))

    def spam(self, make, seconds):
        """Full messages of orders, every frame. Returns how far the fighter went."""
        places = [self.position]
        for _ in range(round(seconds * 50)):
            self.send(*(make() for _ in range(MOST_ORDERS)))
            self.table.run(0.02)
            places.append(self.position)
        return sum(itertools.starmap(math.dist, itertools.pairwise(places)))


def duel(mode="classic", eve_at=(-5, 0), ann_at=(0, 0), **config):
    table = Table(mode, **config)
    eve, ann = Cheat(table), table.join("Ann")
    table.run_until(lambda: table.world.phase is Phase.FIGHT)
    table.place((eve.player, *eve_at), (ann, *ann_at))
    table.run(1)
    return table, eve, ann


@pytest.mark.parametrize("when", [lambda now: 0, lambda now: now, lambda now: max(now - 900, 0)])
def test_no_rate_or_dating_of_walks_gains_speed(when):
    _, eve, _ = duel()
    walked = eve.spam(lambda: Walk(when(eve.now), to_steps(19, 13)), 2)
    assert 5 < walked <= 3 * 2.04


@pytest.mark.parametrize("when", [lambda now: now, lambda now: now - 1200, lambda now: 2**48])
def test_no_rate_or_dating_of_attacks_beats_the_cooldown(when):
    table, eve, ann = duel()
    eve.spam(lambda: Attack(when(eve.now), 0, 0, eve.now), 2.2)
    assert table.world.fighters[ann.me.id].hp in (50, 75)
    assert table.room.match.orders_waiting(eve.fighter) <= MOST_WAITING_ORDERS


def test_dashes_keep_their_length_and_cooldown():
    _, eve, _ = duel("deathmatch", arenas=("field",))
    assert eve.spam(lambda: Dash(eve.now, *to_steps(900, 0)), 2) == pytest.approx(3.5, abs=0.02)


def test_classic_has_no_dash_and_no_healing_by_respawn():
    table, eve, ann = duel()
    ann.attack(-5, 0)
    table.run(0.5)
    eve.send(Dash(eve.now, 0, 0), Respawn(eve.now))
    table.run(0.5)
    assert (eve.position, eve.fighter.hp) == ((-5, 0), 75)


def test_an_attack_keeps_its_range():
    table, eve, ann = duel(eve_at=(-11, 0), ann_at=(11, 0))
    eve.send(Attack(eve.now, *to_steps(11, 0), eve.now))
    table.run(0.5)
    assert eve.fighter.attack_ready and ann.me.hp == 100


def test_walls_stop_walks_dashes_and_attacks(tmp_path):
    (tmp_path / "walled.txt").write_text(WALLED)
    table, eve, ann = duel("deathmatch", (-2, 0), (2, 0), arenas=(str(tmp_path / "walled.txt"),))
    beyond = to_steps(2, 0)
    for order in (Walk(0, to_path([(-1, 0), (2, 0), (3, 0)])), Dash(0, *beyond), Attack(0, *beyond, 0)):
        order.at = eve.now
        eve.send(order)
        table.run(1)
    assert eve.position[0] == pytest.approx(-0.9, abs=0.05) and ann.me.hp == ann.me.max_hp


def test_an_attacker_cannot_pick_a_moment_that_it_never_saw():
    table, eve, ann = duel()
    stood = eve.now
    ann.move_to(0, 10)
    table.run(0.39)
    eve.send(Attack(eve.now, 0, 0, stood))
    table.run(0.5)
    assert eve.fighter.attack_ready and ann.me.hp == 100


@pytest.mark.parametrize("lie", ["echo", "loss"])
def test_lying_about_the_link_gains_no_rewind(lie):
    table, eve, _ = duel()
    session, honest = eve.player.host.core.session, allowed_rewind(eve.seat.peer.delay, 400, 4)
    send_heartbeat = session.send_heartbeat

    def lying(now, udp):
        if lie == "echo":
            session.echo_offset -= 0.4
        else:
            session.encryptor.counter += 1
        send_heartbeat(now, udp)

    session.send_heartbeat = lying
    table.run(30)
    assert allowed_rewind(eve.seat.peer.delay, 400, 4) <= honest < 140


def test_a_repeated_message_counts_once():
    table, eve, ann = duel()
    for _ in range(3):
        eve.player.host.net.send(Orders(0, False, 0, (Attack(eve.now, 0, 0, eve.now),)))
        table.run(1.5)
    assert ann.me.hp == 75


def test_the_dead_and_watchers_move_nothing_and_nobody_pauses_a_public_room():
    table, eve, ann = duel()
    watcher = table.join("Wat", watch=True)
    table.room.match.record(KnockedOut(eve.now, eve.fighter.id, 0))
    orders = Attack(eve.now, 0, 0, eve.now), Walk(eve.now, to_steps(9, 9))
    eve.send(*orders)
    watcher.host.net.send(Orders(0, False, 0, orders))
    eve.player.host.net.send(Pause(True))
    table.run(1)
    assert (eve.position, ann.me.x, ann.me.hp, ann.connection.paused) == ((-5, 0), 0, 100, False)


def test_a_client_cannot_state_facts():
    table, eve, ann = duel()
    eve.player.host.net.send(Snapshot(1, (KnockedOut(eve.now, ann.me.id, eve.fighter.id),)))
    table.run(0.5)
    assert eve.player.failure.reason is Reason.PROTOCOL and ann.me.hp == 100


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf, 1e308, 2**63, -(2**40), None, "1"])
def test_a_point_that_is_no_point_drops_only_its_sender(value, caplog):
    table = Table()
    ann = table.join("Ann")
    for order in (Walk(0, (value, value)), Attack(0, value, 0, 0), Dash(0, 0, value), Attack(0, 0, 0, value)):
        eve = Cheat(table)
        # Our own `send` refuses these.
        eve.player.host.core.session.send_unreliable(WIRE.codec.encode(Orders(0, False, 0, (order,))))
        table.run(0.1)
        assert eve.player.failure.reason is Reason.PROTOCOL
    assert not ann.failure and not caplog.records


def test_aiming_at_ones_own_position_keeps_everything_finite():
    table, eve, ann = duel("deathmatch", (1, 1), (1, 1), arenas=("field",))
    here = to_steps(1, 1)
    eve.send(Walk(eve.now, here * 24), Attack(eve.now, *here, eve.now), Dash(eve.now, *here))
    table.run(2)
    assert eve.fighter.orders == 3
    assert all(math.isfinite(f.x + f.y + f.facing) for f in ann.world.fighters.values())


@settings(max_examples=15)
@given(
    st.sampled_from(["classic", "deathmatch", "teams", "last-standing"]),
    st.lists(st.tuples(values_of(Orders), st.lists(values_of(Order), max_size=MOST_ORDERS)), max_size=6),
)
def test_no_orders_harm_a_room_or_those_in_it(mode, rounds):
    table = Table(mode, private=True)
    eve, ann = Cheat(table), table.join("Ann")
    table.run_until(lambda: table.world.phase is Phase.FIGHT)
    for message, orders in rounds:
        eve.player.host.net.send(message)
        eve.send(*orders)
        table.run(0.15)
        assert table.world.arena.has_room_at(*eve.position)
    newcomer = table.join("Bo")
    assert not (ann.failure or newcomer.failure or table.game.registry.failures)
    described = Snapshot(1, tuple(table.world.describe(eve.now)))
    assert WIRE.codec.decode(WIRE.codec.encode(described)) == described
