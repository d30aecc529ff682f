"""A party as a room: who may come in, what members may change, and the owner's powers.

Requests wait in a queue, and are carried out in the tick. They and the matches, whose rules the owner may
have written, share a budget of processor time, so that no party can stall the other rooms.
"""

import math
import secrets
import time
from dataclasses import replace

from game.common.files import FileError
from game.common.text import CHAT_LIMIT, NAME_LIMIT, clean, distinct
from game.messages import Join, Notice, Pause, Unseated
from game.messages.party import (
    SECRET_BYTES,
    ChangeSelf,
    Configure,
    PartyRequest,
    PartyState,
    Power,
    Seated,
    Upload,
    UsePower,
)
from game.server import log
from game.server.operations.config import Config
from game.server.rooms.party.matches import PartyMatches
from game.server.rooms.party.members import Member, Members
from game.server.rooms.party.requests import RequestQueue
from game.server.rooms.room import Room
from game.server.rooms.seat import Person, Seat
from game.sim.facts import Phase, Restyled
from game.sim.match import Match
from game.sim.units import MOST_FIGHTERS
from net import Failure, Reason
from net.security.rate_limits import TokenBucket, TokenBuckets

PROCESSOR_SHARE, PROCESSOR_BURST = 0.2, 1.0  # seconds in each second, and at once, for an address's parties
_REQUEST_TIME = 0.002  # seconds of a tick, after which no further request is begun
_BANNED = "The owner has banned you from this party."


class Party(Room):
    def __init__(
        self, name: str, config: Config, seed: int | None, budgets: TokenBuckets, now: float
    ) -> None:
        self.is_listed = config.hosted
        self._members = Members(config.hosted)
        self._secret = secrets.token_bytes(SECRET_BYTES)
        self._locked = False
        self._budgets = budgets
        self._requests = RequestQueue()
        super().__init__(name, config, Match((), seed), seed, now)
        self._matches = PartyMatches(self.match, self._bots, self._members, config)

    def check_entry(self, person: Person, private: bool, now: float) -> None:
        if self.bans.shuts_out(person, now):
            raise Failure(Reason.BANNED, _BANNED)
        if self._members.was_cut_off(person, now):
            return
        if not secrets.compare_digest(person.secret, self._secret):
            super().check_entry(person, private, now)
            if not self.is_listed:
                sentence = f"The room {self.name} is private; ask its owner for an invite."
                raise Failure(Reason.REFUSED, sentence)
        if self._locked:
            raise Failure(Reason.REFUSED, "The party is locked; ask its owner to unlock it.")

    def request(self, seat: Seat, request: PartyRequest | Pause, now: float) -> None:
        self._requests.add(seat, request)

    def kick(self, seat: Seat, target: Seat, now: float) -> None:
        self.request(seat, UsePower(Power.KICK, self._members.present[target].id), now)

    def ask_for_ban(self, seat: Seat, target: Seat, now: float) -> None:
        self.request(seat, UsePower(Power.BAN, self._members.present[target].id), now)

    def step_away(self, seat: Seat, now: float) -> None:
        super().step_away(seat, now)
        self._state_is_stale = True

    def come_back(self, seat: Seat) -> None:
        super().come_back(seat)
        self._state_is_stale = True

    def tick(self, now: float) -> None:
        began, world = time.thread_time(), self.match.world
        self._replace_absent_owner(now)
        budget = self._budget(now)
        if self._config.private or budget.take(now, 0):
            self._take_requests(began + _REQUEST_TIME, now)
        elif world.phase is not Phase.LOBBY:
            sentence = "The match was ended, because it took more of the server than one party may."
            self.tell_all(Notice(sentence))
            self.pause(False, now)
            self._matches.open_lobby()
        if world.phase is Phase.RESULTS and self.match.now >= world.phase_until:
            self._matches.open_lobby()
        super().tick(now)
        budget.charge(now, time.thread_time() - began)

    def run_between_ticks(self, now: float) -> None:
        began = time.thread_time()
        super().run_between_ticks(now)
        self._budget(now).charge(now, time.thread_time() - began)

    def _budget(self, now: float) -> TokenBucket:
        return self._budgets.of(self._members.owner.seat.person.origin, now)

    # The hooks of Room.

    def _bots_wanted(self, players: int) -> int:
        """Bots take no seats here, so that a full party can still fight them."""
        return min(self._matches.bots_wanted(players), MOST_FIGHTERS - players)

    @property
    def _seats_are_scarce(self) -> bool:
        return False

    def _company_changed(self, now: float) -> None:
        """Only the owner ends a pause."""

    def _welcome(self, seat: Seat, scripted: bool) -> None:
        member = self._members.add(seat, scripted)
        self._state_is_stale = True
        self._matches.apply_team(member)
        self._send_state([seat])

    def _vacate(self, seat: Seat) -> None:
        super()._vacate(seat)
        self._members.remove(seat)
        self._state_is_stale = True

    def _phase_changed(self) -> None:
        if self.match.world.phase is Phase.RESULTS:
            self._members.count_match(self.match.world)
        self._state_is_stale |= self.match.world.phase in (Phase.RESULTS, Phase.LOBBY)

    # Requests.

    def _take_requests(self, deadline: float, now: float) -> None:
        for seat, request in self._requests.take_turns():
            if refusal := self._carry_out(self._members.present[seat], request, now):
                seat.peer.send(Notice(refusal))
            if time.thread_time() >= deadline:
                break

    def _carry_out(self, member: Member, request: PartyRequest | Pause, now: float) -> str | None:
        """Returns why not."""
        self._state_is_stale |= not isinstance(request, Upload)
        if isinstance(request, ChangeSelf):
            return self._change(member, request)
        if member is not self._members.owner:
            return None if isinstance(request, Upload) else "Only the party's owner may do that."
        try:
            match request:
                case Pause(paused):
                    self.pause(paused and not self._matches.in_lobby, now)
                case Upload():
                    self._matches.playlist.receive(request)
                case Configure():
                    self._matches.configure(request)
                case UsePower():
                    return self._use_power(request, now)
        except FileError as error:
            return f"The settings stay as they were ({clean(str(error), CHAT_LIMIT)})."
        return None

    def _use_power(self, request: UsePower, now: float) -> str | None:
        power = request.power
        match power:
            case Power.START | Power.REMATCH:
                if refusal := self._matches.start(power is Power.REMATCH):
                    return refusal
                self.pause(False, now)
                self._fill_with_bots()
            case Power.END:
                self.pause(False, now)
                self._matches.end_match()
            case Power.LOCK | Power.UNLOCK:
                self._locked = power is Power.LOCK
            case Power.RENEW_INVITE:
                self._secret = secrets.token_bytes(SECRET_BYTES)
            case Power.KICK | Power.BAN | Power.HAND_OVER:
                target = self._members.find(request.member)
                is_there = target and (power is Power.BAN or target.seat in self._members.present)
                if not (target and is_there) or target is self._members.owner:
                    return "Choose another member of the party."
                if power is Power.HAND_OVER:
                    self._hand_over(target)
                elif target is self._members.host:
                    return "The host cannot be removed, since the game runs on their computer."
                else:
                    self._remove(target.seat, power is Power.BAN)
        return None

    def _change(self, member: Member, request: ChangeSelf) -> str | None:
        seat, match = member.seat, self.match
        member.ready = member.ready if request.ready is None else request.ready
        if name := clean(request.name or "", NAME_LIMIT):
            seat.person = replace(seat.person, name=name)
            seat.name = distinct(name, self._names_in_use() - {seat.name})
        seat.colour = seat.colour if request.colour is None else request.colour
        if (fighter := seat.fighter) and (fighter.name, fighter.colour) != (seat.name, seat.colour):
            match.record(Restyled(match.now, fighter.id, seat.name, seat.colour))
        if request.team is not None:
            member.team = request.team
            self._matches.apply_team(member)
        if request.watch and fighter:
            if len(self.seats) - self.players >= self._config.max_watchers:
                return f"The room {self.name} takes no more watchers; try another."
            seat.character = fighter.choice
            self._remove_fighter(seat)
            seat.fighter = None
            seat.peer.send(Unseated())
            self._fill_with_bots()
        elif request.watch is False and not fighter and not seat.away:
            if self.players >= self._config.room_size:
                return "There is no free seat yet, so you are still watching."
            self._give_fighter(member, request.next_order)
        return None

    def _give_fighter(self, member: Member, next_order: int) -> None:
        seat = member.seat
        self._fill_with_bots(arriving=1)
        wanted = Join(self.name, seat.name, seat.look, seat.colour, False, seat.character)
        fighter = seat.fighter = self.departures.enter(seat.person, seat.name, wanted)
        seat.next_order = next_order
        self.match.record(replace(fighter, orders=next_order).describe_stats(self.match.now))
        self._matches.apply_team(member)
        seat.peer.send(Seated(fighter.id))

    def _remove(self, seat: Seat, ban: bool) -> None:
        log.info("%r was %s from party %r", seat.name, "banned" if ban else "kicked", self.name)
        if ban:
            self.ban(seat, math.inf)
            seat.peer.close(Reason.BANNED, _BANNED)
        else:
            seat.peer.close(Reason.KICKED, "The owner has removed you from the party.")
        self.tell_all(Notice(f"The owner has removed {seat.name}."))

    def _replace_absent_owner(self, now: float) -> None:
        if heir := self._members.heir(now):
            if heir.scripted:  # only a person would ever end a pause
                self.pause(False, now)
            self._hand_over(heir)

    def _hand_over(self, heir: Member) -> None:
        self._members.owner, self._state_is_stale = heir, True
        self.tell_all(Notice(f"{heir.seat.name} now owns the party."))

    def _send_state(self, seats: list[Seat]) -> None:
        members, playlist = self._members, self._matches.playlist
        settings = self._matches.shown_settings(self.players)
        shared = self._locked, self._config.room_size, settings, playlist.position
        lists = members.infos(), members.standings()
        for seat in seats:
            member = members.present[seat]
            secret = self._secret if member is members.owner else b""
            seat.peer.send(PartyState(member.id, members.owner.id, secret, *shared, *lists))
