"""The connection to one of the book's servers. Those judge nothing, so each order is answered here."""

import math
import random

from game.client.book import messages
from game.client.book.codec import TERMINATED
from game.client.book.messages import WAITING_HP, Enter, Entry, Heard, Hit, List, Move, heading_of
from game.client.book.mirror import Mirror
from game.client.book.probe import Attempt, no_dialect
from game.client.connection import Connection
from game.messages import Join, RoomInfo
from game.sim import facts, moves
from game.sim.combat.lag_compensation import BACKDATING
from game.sim.fighter import Fighter
from game.sim.orders import Attack, Order, Respawn, Walk
from game.sim.spawns import choose_spawn
from game.sim.units import MOST_FIGHTERS, milliseconds
from net import Closed, Failed, Failure, NetManager

_POLL_TIME = 1000  # ms between Lists, which are the only word of health and the only sign of life
_HIT_TIME = 200  # ms after someone's Attack by which its Hit has landed


class BookConnection(Connection):
    unavailable = ("chat", "names", "encryption", "resuming", "rooms")

    def __init__(self, net: NetManager, address: str) -> None:
        """Gives `net` a wire of its own, since that depends on the server."""
        super().__init__(net)
        self.address = address
        self._mirror = Mirror()
        self._dice = random.Random()
        self._epoch = net.clock()
        self._request: Join | None = None
        self._first_list: List | None = None
        self._anyone_listed = False
        self._entering: Enter | None = None  # until the server has confirmed it
        self._poll_at = math.inf
        self._closed = False
        net.add_listener(Heard, self._on_heard)
        self._try(Attempt(address, net.clock))

    def join(self, request: Join) -> None:
        self._request = self._request or request

    def instant_for_order(self) -> int:
        return max(int(self.world.time), self._now - BACKDATING)

    def give(self, order: Order) -> None:
        mirror = self._mirror
        assert mirror.me
        me, at = mirror.me.fighter, order.at
        allowed = not moves.obstacle(mirror.world, me, order, at)
        if allowed and isinstance(order, Walk):
            mirror.record(moves.answer(mirror.world, me, order, at))
            self._send_move(me, at)
        elif allowed and isinstance(order, Attack):
            way = moves.heading(me, order, at)
            self.net.send(messages.Attack(mirror.my_desc, heading_of(way)))
            for victim in mirror.attack(me, way, at, order.seen):
                self.net.send(Hit(mirror.my_desc, victim, heading_of(way)))
        else:
            mirror.record(facts.Acknowledged(at, me.id))
            if allowed and isinstance(order, Respawn) and not self._entering:
                self._enter()

    def update(self) -> None:
        self.net.update()
        mirror, now, request = self._mirror, self._now, self._request
        if now >= self._poll_at:
            self._poll_at = now + _POLL_TIME
            self.net.send(List())
        if request and self._first_list and not (request.watch or mirror.my_desc):
            own = self._own_entry(self._first_list)
            mirror.my_desc = own.desc if own else str(self.net.local_address)
            mirror.my_style = request.look, request.colour
            self._enter()
        news = mirror.take_news()
        if self.world.ready:
            self.world.feed(news)
        elif request and self._first_list and (request.watch or (mirror.me and self._anyone_listed)):
            if mirror.me:
                self.world.my_id = mirror.me.fighter.id
            self.room = "main"
            self.world.replace(mirror.world.describe(now), now)
        if self.world.ready:
            self.world.advance(now)

    def close(self, wait: bool) -> None:
        self._closed = True
        super().close(wait)

    @property
    def _now(self) -> int:
        return milliseconds(self.net.clock() - self._epoch)

    def _try(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self.net.wire = attempt.wire
        self.net.connect(self.address)

    def _ended(self, event: Failed | Closed) -> None:
        if isinstance(event, Failed) or self._first_list or self._closed:
            super()._ended(event)
            return
        try:
            self._try(self._attempt.follow_up())
        except Failure as failure:
            self.failure = failure

    def _on_heard(self, heard: Heard) -> None:
        message, mirror, at = heard.message, self._mirror, milliseconds(heard.at - self._epoch)
        if isinstance(message, List):
            self._on_list(message, at)
        elif message and self._first_list:
            mirror.hear(message, at)
            if isinstance(message, Enter) and message.desc == mirror.my_desc:
                self._entering = None
            elif isinstance(message, messages.Attack) and message.desc != mirror.my_desc:
                self._poll_at = min(self._poll_at, at + _HIT_TIME + self.net.link.rtt * 1000)

    def _on_list(self, message: List, at: int) -> None:
        mirror = self._mirror
        if not self._first_list:
            self._first_list, self._poll_at = message, at + _POLL_TIME
            mirror.full_health = self._attempt.codec.dialect.health
            if own := self._own_entry(message):
                mirror.waiting_hp = own.hp
        self._anyone_listed |= bool(message.entries)
        # The servers of earlier chapters only repeat what they hear.
        if mirror.me and not self._anyone_listed:
            self.failure = no_dialect(self.address)
            self.close(wait=False)
        mine = (entry for entry in message.entries if entry.desc == mirror.my_desc)
        if self._entering and any(entry.hp > 0 and mirror.has_entered(entry) for entry in mine):
            mirror.hear(self._entering, at)  # this server does not echo
            self._entering = None
        mirror.hear(message, at)
        rules, arena, players = mirror.world.rules, mirror.world.arena, len(mirror.world.fighters)
        self.rooms = [RoomInfo("main", rules.name, arena.name, players, MOST_FIGHTERS)]

    def _own_entry(self, first: List) -> Entry | None:
        """Others can hit only the desc that the server sees. Behind NAT that is not our own address."""
        if self._attempt.codec.dialect is TERMINATED:  # it lists no desc before Enter
            return None
        local = str(self.net.local_address)
        latest_first = (entry for entry in reversed(first.entries) if entry.at_origin)
        return max(latest_first, key=lambda e: (e.desc == local, e.hp == WAITING_HP), default=None)

    def _enter(self) -> None:
        mirror = self._mirror
        newcomer = Fighter(0, "", 0, 0, False, [], mirror.world.rules.playable[0])
        self._entering = Enter(mirror.my_desc, choose_spawn(mirror.world, newcomer, self._now, self._dice))
        self.net.send(self._entering)
        self.net.send(List())

    def _send_move(self, me: Fighter, at: int) -> None:
        (x, y), goal = me.position(at), me.position(math.inf)
        self.net.send(Move(self._mirror.my_desc, goal, heading_of((goal[0] - x, goal[1] - y))))
