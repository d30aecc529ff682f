"""Who may be on the server: bans, the password, and how long a client may stay without a seat."""

import itertools
import logging
import secrets
from collections import deque
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from game.server.access.ban_file import BanFile
from game.server.access.bans import BanTable
from net import Failure, Peer, Reason
from net.security.rate_limits import TokenBucket, TokenBuckets
from net.security.trust import fingerprint_of

LOGIN_TIME = 30  # seconds
SEATLESS_TIME = 600  # seconds, which is for reading the list of rooms
PASSWORD_TRIES, PASSWORD_PAUSE = 5, 10  # wrong ones at once from an address, then seconds for each more
REQUESTS_PER_SECOND, REQUEST_BURST = 10, 120  # of chat and pauses, which cost us even when they are refused
DEPARTURE_TIME = 600  # seconds for which someone who has left can still be banned
MOST_DEPARTURES = 10_000

log = logging.getLogger("brawl")


class Standing(Enum):
    STRANGER = auto()
    ADMITTED = auto()
    JOINING = auto()  # has asked for a seat
    SEATED = auto()


@dataclass(slots=True)
class Visitor:
    number: int  # what the operator calls it by
    requests: TokenBucket
    standing: Standing = Standing.STRANGER
    identity: str = ""  # a digest of what the client sent, so that a stored one cannot be used to log in
    name: str = ""  # once it has had a seat


class Sighting(NamedTuple):
    """Someone who is here or was lately, with all that a ban needs."""

    number: int
    name: str
    identity: str
    addresses: frozenset[str]
    has_left: bool


class Admission:
    def __init__(self, password: str, bans: BanFile | None) -> None:
        self.visitors: dict[Peer, Visitor] = {}
        self._password = password.encode()
        self._bans = bans
        self._enforced: BanTable | None = None
        self._numbers = itertools.count(1)
        self._deadlines: dict[Peer, float] = {}  # of those without a seat
        self._tries = TokenBuckets(1 / PASSWORD_PAUSE, PASSWORD_TRIES)
        self._departures: deque[tuple[float, Sighting]] = deque(maxlen=MOST_DEPARTURES)
        self._swept_at = 0.0

    def arrive(self, peer: Peer, now: float) -> None:
        self.visitors[peer] = Visitor(
            next(self._numbers), TokenBucket(REQUESTS_PER_SECOND, REQUEST_BURST, now)
        )
        self._deadlines[peer] = now + LOGIN_TIME
        self.turn_away_if_banned(peer)

    def log_in(self, peer: Peer, password: str, identity: bytes, now: float) -> None:
        """Raises Failure."""
        if self._password:
            if not password:
                raise Failure(Reason.PASSWORD, "This server needs a password; ask its host for it.")
            # Past the limit the right password is refused too, or guessing could go on.
            tries = self._tries.of(peer.origin, now)
            if not tries.take(now):
                sentence = f"Too many wrong passwords came from your address; wait {PASSWORD_PAUSE} seconds."
                raise Failure(Reason.TOO_FAST, sentence)
            if not secrets.compare_digest(password.encode(), self._password):
                log.warning("wrong password from %s", peer.origin)
                raise Failure(Reason.PASSWORD, "The password is wrong; ask the server's host for it.")
            tries.give_back()
        self.visitors[peer].identity = fingerprint_of(identity)[:32] if identity else ""
        if refusal := self._refusal(peer):
            raise Failure(Reason.BANNED, refusal)
        self.visitors[peer].standing = Standing.ADMITTED
        self._deadlines[peer] = now + SEATLESS_TIME

    def seated(self, peer: Peer) -> None:
        self.visitors[peer].standing = Standing.SEATED
        self.visitors[peer].name = peer.data.name
        del self._deadlines[peer]

    def leave(self, peer: Peer) -> None:
        if (visitor := self.visitors.pop(peer, None)) and visitor.name:
            self._departures.append((self._swept_at, _sighting(peer, visitor, has_left=True)))
        self._deadlines.pop(peer, None)

    def sightings(self) -> list[Sighting]:
        """Those who left lately, in that order, and then those who are here."""
        here = (_sighting(peer, visitor, bool(peer.ended)) for peer, visitor in self.visitors.items())
        return [*(sighting for _, sighting in self._departures), *here]

    def sweep(self, now: float) -> None:
        self._swept_at = now
        while self._departures and self._departures[0][0] < now - DEPARTURE_TIME:
            self._departures.popleft()
        for peer, deadline in self._deadlines.items():
            if now >= deadline:
                peer.close(Reason.TIMED_OUT, "You joined no room for a long time; connect again.")
        self.enforce_bans()

    def enforce_bans(self) -> None:
        if self._bans and self._bans.table is not self._enforced:
            self._enforced = self._bans.table
            for peer in self.visitors:
                self.turn_away_if_banned(peer)

    def turn_away_if_banned(self, peer: Peer) -> None:
        if refusal := self._refusal(peer):
            peer.close(Reason.BANNED, refusal)

    def _refusal(self, peer: Peer) -> str:
        """What to tell someone who is banned. Empty for anyone else."""
        identity = self.visitors[peer].identity
        ban = self._bans and self._bans.table.find(*{peer.origin, peer.latest_origin}, identity=identity)
        if not ban:
            return ""
        why = f" ({ban.reason})" if ban.reason else ""
        return f"You are banned from this server {ban.term}{why}."


def _sighting(peer: Peer, visitor: Visitor, has_left: bool) -> Sighting:
    addresses = frozenset({peer.origin, peer.latest_origin})
    return Sighting(visitor.number, visitor.name, visitor.identity, addresses, has_left)
