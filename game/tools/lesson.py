"""The client of docs/netcode.md: the real one, over a made-up bad link, with its remedies on switches.

All of it is in subclasses, which a normal game never loads. Some switches would help against a person, by
showing news early or by working as a lag switch. Those have an effect only while every rival is a bot.
"""

import contextlib
import socket
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING, Self

from game.client.identity import player_secret
from game.client.native import NativeConnection
from game.client.player import Player, known_hosts
from game.messages import WIRE, Orders
from game.sim.orders import Attack
from game.sim.units import Point
from game.tools.link_simulator import LinkConditions, LinkSimulator
from game.tools.switches import AGAINST_BOTS_ONLY, Switch
from net import Link, NetManager
from net.protocol.client import ClientCore
from net.protocol.clock_sync import Clock
from net.security.trust import Trust
from net.shells.client_sockets import ClientSockets, SocketThread

if TYPE_CHECKING:
    from game.tools.relay import Relay


class Lesson:
    """The made-up link and the switches. They outlast a connection."""

    def __init__(self, conditions: LinkConditions, off: Iterable[Switch] = ()) -> None:
        self.conditions = conditions
        self.off = set(off)
        self.relay: Relay | None = None

    def open_player(
        self, address: str, *, password: str | None = None, fingerprint: str | None = None
    ) -> Player:
        """Like `game.client.player.open_player`."""
        net = NetManager(WIRE, None if fingerprint else known_hosts(), shell=self.shell)
        connection = LessonConnection(net, address, password or "", fingerprint, player_secret())
        connection.attach(self)
        return Player(connection)

    def shell(self, core: ClientCore, trust: Trust, lock: threading.Lock, clock: Clock) -> SocketThread:
        """The client still dials the server itself, so its errors and its certificate checks are as usual."""
        from game.tools.relay import Relay  # asyncio is slow to import, and most windows show no lesson

        relay = self.relay = Relay(LinkSimulator(self.conditions))

        class RelayedSockets(ClientSockets):
            def adopt(self, tcp: socket.socket) -> None:
                near = socket.create_connection(relay.address)
                relay.carry(relay.accept(), tcp)
                super().adopt(near)

        class RelayedThread(SocketThread):
            def _run(self) -> None:
                self._sockets = RelayedSockets(core, self._selector, clock)
                with contextlib.closing(relay):
                    super()._run()

        return RelayedThread(core, trust, lock, clock)


class LessonConnection(NativeConnection):
    def attach(self, lesson: Lesson) -> None:
        """Call this before the first update."""
        self.lesson = lesson

    @property
    def only_bots(self) -> bool:
        """Whether no other person is fighting."""
        return all(
            fighter.bot or id == self.world.my_id for id, fighter in self.world.latest.fighters.items()
        )

    def is_locked(self, switch: Switch) -> bool:
        return switch in AGAINST_BOTS_ONLY and not self.only_bots

    def is_on(self, switch: Switch) -> bool:
        if self.is_locked(switch):
            return switch is not Switch.GHOSTS  # as in a normal game
        return switch not in self.lesson.off

    def toggle(self, switch: Switch) -> None:
        if not self.is_locked(switch):
            self.lesson.off ^= {switch}

    def cut(self) -> None:
        if self.lesson.relay and self.only_bots:
            self.lesson.relay.cut()

    def ghosts(self) -> dict[int, Point]:
        """Where the server has each fighter now, unless a fact that is still on its way says otherwise."""
        fighters = self.world.newest().fighters if self.is_on(Switch.GHOSTS) else {}
        return {
            id: f.position(self._present) for id, f in fighters.items() if f.hp and id in self.world.fighters
        }

    def open_alternative(self, net: NetManager) -> Self:
        alternative = super().open_alternative(NetManager(WIRE, net.known_hosts, shell=self.lesson.shell))
        alternative.attach(self.lesson)
        return alternative

    @property
    def _present(self) -> float:
        """The server's present, in ms of room time."""
        return self._timeline.shown if self.paused else (self.net.server_time - self._epoch) * 1000

    def _advance(self, link: Link) -> None:
        conditions, world = self.lesson.conditions, self.world
        conditions.dark = not self.is_on(Switch.CABLE)
        conditions.udp = {"up", "down"} if self.is_on(Switch.UDP) else set()
        world.prediction.reconciling = self.is_on(Switch.RECONCILIATION)
        if world.predicting != self.is_on(Switch.PREDICTION):
            world.set_predicting(not world.predicting)
        super()._advance(link)
        for fighter in world.fighters.values():
            if not self.is_on(Switch.RECONCILIATION if fighter is world.me else Switch.INTERPOLATION):
                # Smoothing would hide the very jumps that the switch is there to show.
                (fighter.x, fighter.y), fighter.error = fighter.state.position(fighter.time), 0.0

    def _shown_instant(self) -> float:
        return super()._shown_instant() if self.is_on(Switch.INTERPOLATION) else self._present

    def _send_orders(self, message: Orders) -> None:
        if not self.is_on(Switch.LAG_COMPENSATION):
            # An attacker who claims to have seen the very instant of the attack asks for no rewind.
            orders = (
                Attack(o.at, o.x, o.y, o.at, o.slot) if isinstance(o, Attack) else o for o in message.orders
            )
            message = Orders(message.confirmed, message.missing, message.first, tuple(orders))
        super()._send_orders(message)
