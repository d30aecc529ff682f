"""Who is in a party or has been, who owns it, and how each has done in its matches."""

import itertools
from dataclasses import dataclass, field

from game.messages.party import MOST_STANDINGS, MemberInfo, Standing
from game.server.rooms.seat import Person, Seat
from game.sim.units import HIGHEST_ID
from game.sim.world import World
from net import Reason

OWNER_ABSENCE = 20  # seconds of silence after which the party passes on
_MOST_FORMER = 256
_ON_PURPOSE = (Reason.CLOSED, Reason.KICKED, Reason.BANNED)


@dataclass(eq=False)
class Member:
    seat: Seat  # its latest
    watcher_id: int
    scripted: bool = False
    ready: bool = False
    team: int = 0
    wins: int = 0
    knock_outs: int = 0
    matches: int = 0
    past_ids: set[int] = field(default_factory=set)

    @property
    def id(self) -> int:
        return self.seat.fighter.id if self.seat.fighter else self.watcher_id

    @property
    def info(self) -> MemberInfo:
        seat, ready = self.seat, self.ready or self.scripted
        return MemberInfo(self.id, seat.name, self.team, ready, not seat.fighter, seat.away)

    def is_same_as(self, person: Person) -> bool:
        return self.seat.person.shares_identity(person) and self.seat.person.shares_name(person)


class Members:
    owner: Member  # at first, whoever came first

    def __init__(self, hosted: bool) -> None:
        self.host: Member | None = None  # whose window runs the server, and so cannot be removed
        self._hosted = hosted
        self.present: dict[Seat, Member] = {}  # the longest there first
        self._former: list[Member] = []  # the latest first
        self._watcher_ids = itertools.count(HIGHEST_ID + 1)

    def add(self, seat: Seat, scripted: bool) -> Member:
        is_first = not (self.present or self._former)
        if member := next((m for m in self._former if m.is_same_as(seat.person)), None):
            self._former.remove(member)
        member = self.present[seat] = member or Member(seat, next(self._watcher_ids))
        member.seat, member.scripted, member.ready = seat, scripted, False
        if is_first:
            self.owner, self.host = member, member if self._hosted else None
        return member

    def heir(self, now: float) -> Member | None:
        """Who should take the party over, if its owner has left or has long been silent."""
        seat = self.owner.seat
        has_left = seat not in self.present
        if not (has_left or (seat.away and now > seat.peer.heard_at + OWNER_ABSENCE)):
            return None
        heir = min(self.present.values(), key=lambda m: (m.seat.away, m is not self.host, m.scripted))
        return heir if has_left or not heir.seat.away else None

    def remove(self, seat: Seat) -> None:
        self._former = [self.present.pop(seat), *self._former[: _MOST_FORMER - 1]]

    def infos(self) -> tuple[MemberInfo, ...]:
        for member in self.present.values():
            member.past_ids.add(member.id)
        return tuple(member.info for member in self.present.values())

    def find(self, id: int) -> Member | None:
        """Also by an id that was shown earlier, so that watching or leaving is no way to dodge a ban."""
        found = [member for member in self.present.values() if member.id == id]
        found += [member for member in (*self.present.values(), *self._former) if id in member.past_ids]
        return found[0] if found else None

    def was_cut_off(self, person: Person, now: float) -> bool:
        """Someone whose game crashed or whose link died may come back, whatever has become of the invite."""
        everyone = *self.present.values(), *self._former
        peers = (member.seat.peer for member in everyone if member.is_same_as(person))
        return any(peer.ended not in _ON_PURPOSE if peer.ended else peer.is_silent(now) for peer in peers)

    def count_match(self, world: World) -> None:
        for seat, member in self.present.items():
            if fighter := seat.fighter:
                member.matches += 1
                member.knock_outs += fighter.kills
                member.wins += fighter.side == world.winner

    def standings(self) -> tuple[Standing, ...]:
        played = (member for member in (*self.present.values(), *self._former) if member.matches)
        ranked = sorted(played, key=lambda member: (-member.wins, -member.knock_outs))[:MOST_STANDINGS]
        return tuple(Standing(m.seat.name, m.wins, m.knock_outs, m.matches) for m in ranked)
