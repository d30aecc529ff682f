"""Service discovery: one list of rooms for many servers, kept in Redis or Valkey under leases.

    brawl:V:loads            sorted set of the servers' addresses, by their players
    brawl:V:server:ADDRESS   an Entry; it expires unless its server renews it
    brawl:V:room:KEY         the address of an open room's holder; it counts only while that Entry lasts
    brawl:1:bans             hash from a Ban's key to that Ban
    brawl:1:bans-revision    changes with that hash

V is the protocol's version. The bans have a version of their own, because they outlast a protocol.

Each server can write all that is its own again, so nothing here has to outlive Redis. All talk with Redis
is on one thread, and the tick only reads what that thread has left for it.
"""

import contextlib
import queue
import secrets
import threading
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import partial
from typing import Annotated, Any, NamedTuple, TypeVar
from urllib.parse import urlsplit

import redis
from msgspec.structs import astuple
from redis.backoff import NoBackoff
from redis.exceptions import MasterDownError
from redis.retry import Retry

from game.common.files import FileError
from game.common.text import CHAT_LIMIT, skeleton
from game.messages import MOST_SIBLINGS, VERSION, Redirect, RoomInfo, Siblings
from game.server import log
from game.server.access.ban_file import BanFile
from game.server.access.bans import Ban, BanTable, UnixTime
from game.server.loop import Loop
from game.server.operations.config import BAD_DIRECTORY, Config, check_directory
from game.server.operations.directory_scripts import PLACE, RENEW, SURVEY
from game.server.rooms.registry import RoomRegistry
from net import Address, Failure, Message, ProtocolError, Reason, Registry, Size, message, parse_address
from net.address import EVERY_ADDRESS
from net.identity import Identity
from net.local_network import source_address

T = TypeVar("T")

LEASE = 5  # seconds; shorter than a killed server's players take to give it up and ask another
_INTERVAL = 1.0  # seconds between renewals
_TIMEOUT = 1.0
_FULL = 1_000_000  # added to the load of a server that can open no room
_TRANSIENT_ERRORS = ("MISCONF", "BUSY")  # Redis cannot save, or is running a slow script
_PREFIX = f"brawl:{VERSION}:"  # servers of other versions are no use to our clients
_BANS, _BANS_REVISION = "brawl:1:bans", "brawl:1:bans-revision"


@message(1)
class Entry(Message):
    server: Redirect
    rooms: Annotated[tuple[RoomInfo, ...], Size(8192)]


@message(0)
class _AddressBan(Message):
    """How Redis holds a Ban that has no identity."""

    address: Annotated[str, Size(64)]
    reason: Annotated[str, Size(CHAT_LIMIT)]
    until: UnixTime
    changed: UnixTime
    lifted: bool


_CODEC = Registry(Entry, Ban, _AddressBan)


class _LocalRooms(NamedTuple):
    """This server's rooms, by the skeletons of their names."""

    listed: dict[str, RoomInfo]
    open: frozenset[str]  # an empty permanent room is listed, but is held by nobody
    full: bool


class Directory:
    def __init__(self, loop: Loop, identity: Identity, bans: BanFile) -> None:
        """Raises Failure if the settings are wrong. A Redis that is merely away is waited for."""
        self.rooms: dict[str, RoomInfo] = {}  # on other servers, by the skeletons of their names
        self.siblings = Siblings(())
        self.is_up = True
        self._redis = _open(loop.game.config)
        self._address = str(_public_address(loop.game.config, loop.server.address))
        self._identity = identity
        self._bans = bans
        self._main_thread = loop.main_thread
        self._own: _LocalRooms | None = None
        self._listed_by: Mapping[str, Container[str]] = {}  # the keys of `rooms`, for each server
        self._written: bytes | None = None  # our entry, if the last renewal went through
        self._overwritten = 0  # renewals in a row
        self._renewed_at = 0.0
        self._shared: tuple[object, BanTable | None] = None, None  # the bans at their last exchange
        self._jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self._busy = False  # with a renewal, so that they do not pile up behind a slow Redis
        try:
            self._redis.ping()
        except redis.RedisError as error:
            refused = isinstance(error, redis.AuthenticationError | redis.ResponseError)
            transient = isinstance(error, MasterDownError) or str(error).startswith(_TRANSIENT_ERRORS)
            if refused and not transient:
                sentence = f"The directory refused this server ({error}); check its URL and its password."
                raise Failure(Reason.PASSWORD, sentence) from error
            self._went_down(error)
        log.info("in the directory as %s", self._address)
        self._thread = threading.Thread(target=self._work, name="directory", daemon=True)
        self._thread.start()

    def publish(self, registry: RoomRegistry, no_more_clients: bool) -> None:
        """The main thread calls this often, so that a server that is stuck drops out as a dead one does.
        A draining server holds no rooms and is given none, but goes on reading."""
        full, now = no_more_clients or not registry.has_space, time.monotonic()
        own = None if registry.draining else _LocalRooms(registry.listing(), frozenset(registry.rooms), full)
        if not self._busy and (own != self._own or now >= self._renewed_at + _INTERVAL):
            self._busy, self._own, self._renewed_at = True, own, now
            self._jobs.put(partial(self._renew, own))

    def place(self, key: str, then: Callable[[Redirect | None], object]) -> None:
        """Find a room's holder, or appoint one. `then` runs on the main thread, with None for this server."""

        def ask() -> None:
            holder = None
            try:
                if self.is_up:
                    listed_by = {**self._listed_by, self._address: own.listed if (own := self._own) else ()}
                    servers = [address for address, keys in listed_by.items() if key in keys]
                    found = self._run(PLACE, key, self._address, LEASE, *servers)
                    holder = next((e.server for e in _decode(Entry, [found or b""])), None)
            finally:
                elsewhere = holder and holder.address != self._address
                self._main_thread.post(partial(then, holder if elsewhere else None))

        if self.is_up:
            self._jobs.put(ask)
        else:
            then(None)

    def close(self) -> None:
        self._jobs.put(partial(self._renew, None))
        self._jobs.put(None)
        self._thread.join(_TIMEOUT)

    def _work(self) -> None:
        with self._redis:
            while job := self._jobs.get():
                try:
                    job()
                except redis.RedisError as error:
                    self._went_down(error)
                except Exception:
                    log.exception("the directory failed")

    def _run(self, script: str, *arguments: object) -> Any:
        return self._redis.eval(script, 0, _PREFIX, *arguments)

    def _renew(self, own: _LocalRooms | None) -> None:
        try:
            if own:
                self._write(own)
            else:
                self._redis.delete(f"{_PREFIX}server:{self._address}")
            self._read_servers()
            if not self.is_up:
                log.info("the directory is back")
                self.is_up = True
            self._exchange_bans()
        finally:
            self._busy = False

    def _write(self, own: _LocalRooms) -> None:
        server = Redirect(self._address, self._identity.fingerprint)
        entry = _CODEC.encode(Entry(server, tuple(own.listed.values())))
        load = sum(info.players for info in own.listed.values()) + own.full * _FULL
        expected, self._written = self._written, None
        replaced = self._run(RENEW, self._address, LEASE, entry, load, *own.open)
        self._written = entry
        self._overwritten = self._overwritten + 1 if expected and replaced not in (None, expected) else 0
        if self._overwritten == 2:  # once may be a Redis that has gone back to a snapshot
            advice = "give each its own --public-address"
            log.error("another server is in the directory as %s; %s", self._address, advice)

    def _read_servers(self) -> None:
        others = [e for e in _decode(Entry, self._run(SURVEY)) if e.server.address != self._address]
        # A name can be open twice after an outage. The fuller room stands for both.
        listed = {e.server.address: {skeleton(info.name): info for info in e.rooms} for e in others}
        rooms = (room for theirs in listed.values() for room in theirs.items())
        self.rooms, self._listed_by = dict(sorted(rooms, key=lambda room: room[1].players)), listed
        # In an order that does not follow the load, because each change is sent to every player.
        servers = sorted((entry.server for entry in others), key=lambda server: server.address)
        self.siblings = Siblings(tuple(servers[:MOST_SIBLINGS]))

    def _exchange_bans(self) -> None:
        revision = self._redis.get(_BANS_REVISION)
        if (revision, self._bans.table) == self._shared:
            return
        stored = self._redis.hvals(_BANS)
        by_address = (Ban(*astuple(short)) for short in _decode(_AddressBan, stored))
        theirs = {ban.key: ban for ban in [*_decode(Ban, stored), *by_address]}
        try:
            self._bans.merge(theirs.values())
        except FileError as error:
            log.error("the directory's bans are not saved here: %s", error)
        table = self._bans.table
        merged = BanTable(theirs.values(), table).entries
        news = [ban for key, ban in merged.items() if key not in theirs or ban.rank > theirs[key].rank]
        stale = theirs.keys() - merged.keys()
        if news or stale:
            # The new revision makes every server look again, this one too, which mends a lost race.
            change = self._redis.pipeline().set(_BANS_REVISION, secrets.token_hex(8))
            for ban in news:
                change.hset(_BANS, ban.key, _encode_ban(ban))
            for key in stale:
                change.hdel(_BANS, key)
            change.execute()
        self._shared = revision, table

    def _went_down(self, error: Exception) -> None:
        if self.is_up:
            log.warning("the directory is away, so rooms open here until it is back (%s)", error)
        self.is_up, self.rooms = False, {}
        # After a failover the old primary still answers, as a replica. A new connection finds the new one.
        self._redis.connection_pool.disconnect()


def _encode_ban(ban: Ban) -> bytes:
    short = _AddressBan(ban.address, ban.reason, ban.until, ban.changed, ban.lifted)
    return _CODEC.encode(ban if ban.identity else short)


def _decode(kind: type[T], payloads: Iterable[bytes]) -> Iterator[T]:
    """The payloads that decode as `kind`. The rest are skipped."""
    for payload in payloads:
        with contextlib.suppress(ProtocolError):
            if isinstance(item := _CODEC.decode(payload), kind):
                yield item


def _open(config: Config) -> Any:
    """No error repeats the URL, in case it holds a password."""
    check_directory(config.directory)
    try:
        client = redis.Redis.from_url(
            config.directory,
            password=config.directory_password or None,
            socket_timeout=_TIMEOUT,
            socket_connect_timeout=_TIMEOUT,
            retry=Retry(NoBackoff(), 0),
        )
        pool = client.connection_pool
        pool.connection_class(**pool.connection_kwargs)  # tries the options
    except (ValueError, TypeError, redis.RedisError):
        raise Failure(Reason.BAD_ADDRESS, BAD_DIRECTORY) from None
    return client


def _public_address(config: Config, listening: Address) -> Address:
    if config.public_address:
        return parse_address(config.public_address, default_port=listening.port)
    if listening.host not in EVERY_ADDRESS:
        return listening
    if not (host := source_address(urlsplit(config.directory).hostname or "localhost")):
        sentence = "The directory's host was not found; check its URL, or give --public-address."
        raise Failure(Reason.UNKNOWN_HOST, sentence)
    address = Address(host, listening.port)
    log.warning("players are sent here as %s; if they cannot reach that, give --public-address", address)
    return address
