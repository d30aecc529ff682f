"""The connection to a Brawl server."""

import math
import random
from collections.abc import Sequence
from typing import Self, get_args

from game import messages
from game.client.connection import ChatLine, Connection
from game.client.dialling import Dialling
from game.client.identity import identity_for
from game.client.invite import Invite
from game.client.netcode.order_delivery import OrderSender
from game.client.netcode.snapshot_receiver import SnapshotReceiver
from game.client.netcode.timeline import Timeline
from game.client.party import Party
from game.common.files import FileError
from game.common.text import NAME_LIMIT, ROOM_LIMIT, clean
from game.messages import Join, Keyframe, Orders, Redirect, RoomInfo, Snapshot
from game.messages.party import Ballot, Candidate, ChangeSelf, PartyState, Seated
from game.sim.combat.lag_compensation import LONGEST_BATCH
from game.sim.facts import Fact
from game.sim.orders import Order
from game.sim.units import NOBODY
from net import (
    Address,
    Closed,
    Connected,
    Failed,
    Failure,
    Link,
    Message,
    NetManager,
    Reason,
    State,
    parse_address,
)
from net.address import is_loopback

MOST_REDIRECTS = 4  # one is usual; more come only of a room that moves meanwhile
# A directory goes on sending players to a server for a few seconds after it has died, so they ask again.
ASKING_TIME, _ASKING_PAUSE = 10.0, 1.0  # seconds
_NO_ANSWER = (Reason.NOT_LISTENING, Reason.UNREACHABLE, Reason.NO_GREETING, Reason.OTHER_PROTOCOL)
_NOT_THE_HOST = (*_NO_ANSWER, Reason.UNKNOWN_HOST, Reason.FINGERPRINT_CHANGED)
INVITE_UNREACHABLE = (
    "The game of that invite cannot be reached; ask for a new invite, or for one over the internet."
)
PER_UPDATE = 4096  # messages: minutes of play, so that one update catches up with a sleep or a stall


class DeadEnd(Failure):
    def __init__(self, first: str, last: str) -> None:
        sentence = f"{first} sent you on to {last}, which does not answer; try again, or tell its host."
        super().__init__(Reason.UNREACHABLE, sentence)


class NativeConnection(Connection):
    def __init__(
        self,
        net: NetManager,
        address: str,
        password: str = "",
        fingerprint: str | None = None,
        secret: bytes = b"",
        expected: str | None = None,
        invite: Invite | None = None,
    ) -> None:
        """The player's identity is derived from `secret`. For `expected`, see `NetManager.connect`.

        An `invite` takes the place of the address, the password, the fingerprint and the room.
        """
        super().__init__(net)
        net.per_update = PER_UPDATE
        self._snapshots = SnapshotReceiver()
        self._early_keyframe: Keyframe | None = None
        self._orders = OrderSender(self.world.prediction.pending, self._snapshots)
        self._timeline = Timeline()
        self._epoch = 0.0
        self._invite = invite
        self._dialling = Dialling(invite.likeliest_first() if invite else ())
        if invite:
            address, fingerprint = self._dialling.next_address(net.clock()) or "", invite.fingerprint
        self._first = address, fingerprint, expected
        self._new_fighter = NOBODY  # given to a watcher, and yet to appear
        self._password = password
        self._secret = secret
        self._after_login: list[Message] | None = []  # None once the login has been sent
        self._request: Join | None = None  # until it is granted or given up
        self._asking_until = 0.0
        self._ask_again_at = math.inf
        self._redirect: Redirect | None = None  # followed once the present connection has closed
        self._redirects = 0
        self._sibling: Redirect | None = None
        net.add_listener(Connected, self._log_in)
        net.add_listener(Keyframe, self._on_keyframe)
        net.add_listener(Snapshot, self._on_snapshot)
        for kind in set(get_args(messages.FromServer)) - {Keyframe, Snapshot}:
            net.add_listener(kind, self._on_message)
        self._call(*self._first)

    def list_rooms(self) -> None:
        self._ask(messages.ListRooms())

    def join(self, request: Join) -> None:
        if self._invite:
            request.room, request.private = self._invite.room, False
        self._request, self._asking_until = request, self.net.clock() + ASKING_TIME
        self._ask(request)

    def close(self, wait: bool) -> None:
        self._request = self._redirect = None
        self._dialling.finish()
        super().close(wait)

    @property
    def alternative(self) -> str | None:
        lost = self.failure and self.failure.reason in (Reason.LOST, Reason.SHUTDOWN)
        return self._sibling.address if lost and self._sibling and not self.party else None

    def open_alternative(self, net: NetManager) -> Self:
        assert self._sibling
        address, fingerprint = self._sibling.address, self._sibling.fingerprint
        return type(self)(net, address, self._password, None, self._secret, expected=fingerprint)

    def say(self, text: str, team: bool) -> None:
        self._ask(messages.Say(text, team))

    def pause(self, paused: bool) -> None:
        self._ask(messages.Pause(paused))

    def ask_for_fighter(self) -> None:
        """As a watcher in a party."""
        self._ask(ChangeSelf(watch=False, next_order=self.world.prediction.pending.given))

    def instant_for_order(self) -> int:
        return self._timeline.instant_for_order(self.net.clock() * 1000)

    def give(self, order: Order) -> None:
        self._send(self.net.link)

    def update(self) -> None:
        if not self.world.budget.renew():
            self._give_up("The server sends more than this machine can show")
        try:
            self.net.update()
            if self._request and self.net.clock() >= self._ask_again_at:
                self._ask_again_at, self._redirects = math.inf, 0
                self._call(*self._first)
            if self.net.clock() >= self._dialling.skip_at:
                self._dialling.skip()
                self.net.close(wait=False)
            if self._new_fighter in self.world.fighters:
                self._orders.answered = self.world.prediction.pending.given
                self.world.take_fighter(self._new_fighter)
                self._new_fighter = NOBODY
            if self.world.ready:
                link = self.net.link
                self._advance(link)
                self._send(link)
        except FileError as error:
            self._give_up(f"The server sent a match that cannot be played ({clean(str(error))})")

    def _call(self, address: str, fingerprint: str | None, expected: str | None) -> None:
        self.address = address
        self.net.connect(address, fingerprint, expected=expected)
        self._after_login = [self._request] if self._request else []

    def _log_in(self, event: Connected) -> None:
        """The identity depends on the server's certificate, so nothing can be sent before this."""
        if self._after_login is not None and self.net.state is not State.CLOSING:
            self._dialling.finish()
            if not self._redirects:
                self._first = self.address, *self._first[1:]
            identity = identity_for(self._secret, self.net.server_credential)
            login = messages.Login(self._password, identity, self._invite.secret if self._invite else b"")
            waiting, self._after_login = self._after_login, None
            for message in (login, *waiting):
                self.net.send(message)

    def _ask(self, message: Message) -> None:
        if self._after_login is None:
            self.net.send(message)
        else:
            self._after_login.append(message)

    def _give_up(self, complaint: str) -> None:
        self.failure = self.failure or Failure(Reason.PROTOCOL, f"{complaint}; try another server.")
        self.close(wait=False)

    def _ended(self, event: Failed | Closed) -> None:
        redirect, self._redirect = self._redirect, None
        failure = event.failure
        if redirect and self._request:
            # An invite's secret goes only to a server that the first one vouches for.
            self._call(redirect.address, redirect.fingerprint if self._invite else None, redirect.fingerprint)
        elif address := self._dialling.next_address(self.net.clock()):
            self._call(address, *self._first[1:])
        elif (
            self._invite
            and failure
            and not (self._redirects or self.room)
            and failure.reason in _NOT_THE_HOST
        ):
            super()._ended(Failed(Failure(Reason.UNREACHABLE, INVITE_UNREACHABLE)))
        elif self._request and self._redirects and failure and failure.reason in _NO_ANSWER:
            if self.net.clock() < self._asking_until:
                self._ask_again_at = self.net.clock() + _ASKING_PAUSE
            else:
                super()._ended(Failed(DeadEnd(self._first[0], self.address)))
        elif failure and failure.reason in (Reason.NO_GREETING, Reason.OTHER_PROTOCOL):
            advice = "If it is one of the book's servers, join with --wire book."
            super()._ended(Failed(Failure(failure.reason, f"{failure} {advice}")))
        else:
            super()._ended(event)

    def _on_redirect(self, redirect: Redirect) -> None:
        self._redirects += 1
        self._redirect = self._as_seen_from_here(redirect)
        if self._redirect and self._request and self._redirects <= MOST_REDIRECTS:
            self.net.close(wait=False)
        else:
            self._give_up("The server sent you on to another, but not to your room")

    def _as_seen_from_here(self, server: Redirect) -> Redirect | None:
        """A server's loopback is its own machine, and never this one."""
        try:
            sender, there = parse_address(self.address), parse_address(server.address)
        except Failure:
            return None
        if is_loopback(there.host) and not is_loopback(sender.host):
            there = Address(sender.host, there.port)
        return Redirect(str(there), server.fingerprint)

    def _advance(self, link: Link) -> None:
        timeline, local = self._timeline, self.net.clock() * 1000
        if self.paused and self.world.time:
            timeline.hold(local)
        else:
            timeline.advance(local, (self.net.server_time - self._epoch) * 1000, link, self.most_rewind)
        self.world.advance(self._shown_instant(), timeline.own)

    def _shown_instant(self) -> float:
        return self._timeline.shown

    def _send(self, link: Link) -> None:
        for message in self._orders.outgoing(self.net.clock(), link.rtt, link.loss > 0):
            self._send_orders(message)

    def _send_orders(self, message: Orders) -> None:
        self.net.send(message)

    def _on_message(self, message: messages.FromServer) -> None:
        """All but the snapshots. No text is taken from a server without being cleaned."""
        match message:
            case messages.Rooms(server, rooms, hosted):
                self.server_name, self.hosted = clean(server, ROOM_LIMIT), hosted
                self.rooms = [
                    RoomInfo(clean(r.name), clean(r.mode), clean(r.arena), r.players, r.size) for r in rooms
                ]
            case Redirect():
                self._on_redirect(message)
            case messages.Siblings(servers):
                # At random, so that a lost server's players do not all fall on one other.
                self._sibling = self._as_seen_from_here(random.choice(servers)) if servers else None
            case messages.Timing():
                self._epoch, self.paused = message.epoch, message.paused
            case messages.Pace():
                self._timeline.batch, self.world.hit_delay = message.batch, message.hit_delay
            case messages.Joined() if self.room:
                self._give_up("The server gave you a second seat")
            case messages.Joined():
                self._request = None
                self.room = clean(message.room, ROOM_LIMIT) or "?"
                self.world.my_id = message.id
                self.most_rewind = message.most_rewind
                if self._early_keyframe:
                    self._on_keyframe(self._early_keyframe)
                    self._early_keyframe = None
            case messages.Unseated():
                self._new_fighter = NOBODY
                self.world.give_up_fighter()
            case Seated() if not self.world.my_id:
                self._new_fighter = message.id
            case PartyState() if self.party:
                self.party.take_state(message)
            case PartyState():
                self.party = Party(self, message)
            case Ballot(candidates):
                self.candidates = tuple(Candidate(clean(c.mode), clean(c.arena), c.votes) for c in candidates)
            case messages.Said():
                name = clean(message.name, NAME_LIMIT) or "?"
                self.lines.append(ChatLine(name, clean(message.text), message.team, message.speaker))
            case messages.Notice(text):
                self.lines.append(ChatLine("", clean(text)))

    def _on_keyframe(self, keyframe: Keyframe) -> None:
        """One that does not fit the budget is dropped, and the server repeats it."""
        if not self.room:  # a datagram can overtake `Joined`, which comes by TCP
            self._early_keyframe = keyframe
        elif self.world.budget.allows(len(keyframe.facts) + 1) and self._snapshots.take_keyframe(keyframe):
            self._orders.count_answers(keyframe.facts, self.world.my_id)
            self.world.replace(keyframe.facts, keyframe.time)
            self._feed(self._snapshots.take_early())

    def _on_snapshot(self, snapshot: Snapshot) -> None:
        self._feed(self._snapshots.take_snapshot(snapshot))

    def _feed(self, news: Sequence[Fact]) -> None:
        if self._orders.count_answers(news, self.world.my_id) and self._timeline.batch >= LONGEST_BATCH:
            self.net.vouch_for_link()
        self.world.feed(news)
