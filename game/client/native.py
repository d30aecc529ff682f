"""The connection to a Brawl server."""

from game.client.connection import ChatLine, Connection
from game.client.exchange import Exchange
from game.client.timeline import Timeline
from game.common.files import FileError
from game.common.text import NAME_LIMIT, ROOM_LIMIT, clean
from game.messages import (
    Join,
    Joined,
    Keyframe,
    ListRooms,
    Login,
    Notice,
    Pause,
    RoomInfo,
    Rooms,
    Said,
    Say,
    Snapshot,
    Timing,
)
from game.sim.orders import Order
from net import Failure, Link, NetManager, Reason


class NativeConnection(Connection):
    def __init__(
        self, net: NetManager, address: str, password: str = "", fingerprint: str | None = None
    ) -> None:
        super().__init__(net)
        self._exchange = Exchange()
        self._timeline = Timeline()
        self._epoch = 0.0
        self._most_rewind = 0
        net.add_listener(Rooms, self._on_rooms)
        net.add_listener(Timing, self._on_timing)
        net.add_listener(Joined, self._on_joined)
        net.add_listener(Keyframe, self._on_keyframe)
        net.add_listener(Snapshot, self._on_snapshot)
        net.add_listener(Said, self._on_said)
        net.add_listener(Notice, self._on_notice)
        net.connect(address, fingerprint)
        net.send(Login(password))

    def list_rooms(self) -> None:
        self.net.send(ListRooms())

    def join(self, request: Join) -> None:
        self.net.send(request)

    def say(self, text: str, team: bool) -> None:
        self.net.send(Say(text, team))

    def pause(self, paused: bool) -> None:
        self.net.send(Pause(paused))

    def instant_for_order(self) -> int:
        return self._timeline.instant_for_order(self.net.clock() * 1000)

    def give(self, order: Order) -> None:
        self._exchange.give(order, self.net.clock())
        self._send(self.net.link)

    def update(self) -> None:
        try:
            self.net.update()
            if self.world.ready:
                link = self.net.link
                self._advance(link)
                self._send(link)
        except FileError as error:
            sentence = (
                f"The server sent a match that cannot be played ({clean(str(error))}); try another server."
            )
            self.failure = Failure(Reason.PROTOCOL, sentence)
            self.net.close(wait=False)

    def _advance(self, link: Link) -> None:
        timeline, local = self._timeline, self.net.clock() * 1000
        if self.paused and self.world.time:
            timeline.hold(local)
        else:
            timeline.advance(local, (self.net.server_time - self._epoch) * 1000, link, self._most_rewind)
        self.world.advance(timeline.shown, timeline.own)

    def _send(self, link: Link) -> None:
        if message := self._exchange.outgoing(self.net.clock(), link.rtt, link.loss > 0):
            self.net.send(message)

    def _on_rooms(self, message: Rooms) -> None:
        self.server_name = clean(message.server, ROOM_LIMIT)
        self.rooms = [
            RoomInfo(clean(r.name), clean(r.mode), clean(r.arena), r.players, r.size)
            for r in message.rooms
        ]

    def _on_timing(self, message: Timing) -> None:
        self._epoch, self.paused = message.epoch, message.paused

    def _on_joined(self, message: Joined) -> None:
        self.room = clean(message.room, ROOM_LIMIT) or "?"
        self.world.my_id = self._exchange.my_id = message.id
        self._most_rewind = message.most_rewind

    def _on_keyframe(self, keyframe: Keyframe) -> None:
        # A datagram can overtake `Joined`. The keyframe will be repeated.
        if self.room and self._exchange.take_keyframe(keyframe):
            self.world.replace(keyframe.facts, keyframe.time)

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        if self.world.ready:
            self.world.feed(self._exchange.take_snapshot(snapshot))

    def _on_said(self, message: Said) -> None:
        self.lines.append(ChatLine(clean(message.name, NAME_LIMIT) or "?", clean(message.text), message.team))

    def _on_notice(self, message: Notice) -> None:
        self.lines.append(ChatLine("", clean(message.text)))
