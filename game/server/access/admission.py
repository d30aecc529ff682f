"""Who may be on the server: bans, the password, and how long a client may stay without a seat."""

import itertools
import secrets
from collections import deque
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from game.messages import Login
from game.server import log
from game.server.access.bans import BanTable
from net import Failure, Peer, Reason
from net.local_network import is_local
from net.security.rate_limits import TokenBucket, TokenBuckets
from net.security.trust import fingerprint_of

if TYPE_CHECKING:
    from game.server.access.ban_file import BanFile

LOGIN_TIME = 30  # seconds
SEATLESS_TIME = 600  # seconds, which is for reading the list of rooms
PASSWORD_TRIES, PASSWORD_PAUSE = 5, 10  # wrong ones at once from an address, then seconds for each more
REQUESTS_PER_SECOND, REQUEST_BURST = 10, 120  # of chat and pauses, which cost us even when they are refused
RECORD_TIME = 600  # seconds for which someone who has left can still be banned
MOST_RECORDS = 10_000


class ClientState(Enum):
    CONNECTED = auto()
    LOGGED_IN = auto()
    JOINING = auto()  # has asked for a seat
    SEATED = auto()


class ClientRecord(NamedTuple):
    """What a ban needs to know of a client that is connected, or was lately."""

    number: int
    name: str
    identity: str
    addresses: frozenset[str]
    has_left: bool


@dataclass(slots=True)
class Client:
    number: int  # what the operator calls it by
    requests: TokenBucket
    deadline: float  # for logging in, and then for taking a seat
    state: ClientState = ClientState.CONNECTED
    identity: str = ""  # a digest of what the client sent, so that a stored one cannot be used to log in
    name: str = ""  # once it has had a seat
    secret: bytes = field(default=b"", repr=False)  # of an invite, if that is all that it has shown

    def record(self, peer: Peer) -> ClientRecord:
        addresses = frozenset({peer.origin, peer.latest_origin})
        return ClientRecord(self.number, self.name, self.identity, addresses, bool(peer.ended))


class Admission:
    def __init__(self, password: str, bans: "BanFile | None", local_only: bool = False) -> None:
        """With `local_only` and no password, whoever is not on the local network needs an invite."""
        self.clients: dict[Peer, Client] = {}
        self._password = password.encode()
        self._bans = bans
        self._local_only = local_only
        self._enforced: BanTable | None = None
        self._numbers = itertools.count(1)
        self._tries = TokenBuckets(1 / PASSWORD_PAUSE, PASSWORD_TRIES)
        self._past: deque[tuple[float, ClientRecord]] = deque(maxlen=MOST_RECORDS)

    def arrive(self, peer: Peer, now: float) -> None:
        requests = TokenBucket(REQUESTS_PER_SECOND, REQUEST_BURST, now)
        self.clients[peer] = Client(next(self._numbers), requests, now + LOGIN_TIME)
        self.turn_away_if_banned(peer)

    def log_in(self, peer: Peer, login: Login, now: float) -> None:
        """An invite is checked by its party, which may be on another server. Raises Failure."""
        if not login.secret:
            self._check_password(peer, login.password, now)
        client = self.clients[peer]
        client.identity = fingerprint_of(login.identity)[:32] if login.identity else ""
        if refusal := self._refusal(peer):
            raise Failure(Reason.BANNED, refusal)
        client.state, client.secret = ClientState.LOGGED_IN, login.secret
        if not login.secret:
            client.deadline = now + SEATLESS_TIME

    def leave(self, peer: Peer, now: float) -> Client:
        client = self.clients.pop(peer)
        if client.name:
            self._past.append((now, client.record(peer)))
        return client

    def records(self) -> list[ClientRecord]:
        """The clients that left lately, oldest first, and then those that are connected."""
        here = (client.record(peer) for peer, client in self.clients.items())
        return [*(record for _, record in self._past), *here]

    def sweep(self, now: float) -> None:
        while self._past and self._past[0][0] < now - RECORD_TIME:
            self._past.popleft()
        for peer, client in self.clients.items():
            if not client.name and now >= client.deadline:
                peer.close(Reason.TIMED_OUT, "You joined no room for a long time; connect again.")
        self.enforce_bans()

    def enforce_bans(self) -> None:
        if self._bans and self._bans.table is not self._enforced:
            self._enforced = self._bans.table
            for peer in self.clients:
                self.turn_away_if_banned(peer)

    def turn_away_if_banned(self, peer: Peer) -> None:
        if refusal := self._refusal(peer):
            peer.close(Reason.BANNED, refusal)

    def _check_password(self, peer: Peer, password: str, now: float) -> None:
        if not self._password:
            if self._local_only and not is_local(peer.origin):
                sentence = "This game is open only to its own network; ask its host for an invite."
                raise Failure(Reason.REFUSED, sentence)
            return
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

    def _refusal(self, peer: Peer) -> str:
        """What to tell someone who is banned. Empty for anyone else."""
        identity = self.clients[peer].identity
        ban = self._bans and self._bans.table.find(*{peer.origin, peer.latest_origin}, identity=identity)
        if not ban:
            return ""
        why = f" ({ban.reason})" if ban.reason else ""
        return f"You are banned from this server {ban.term}{why}."
