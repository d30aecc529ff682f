"""The addresses that may not connect.

Several servers can share the file, and several machines a directory. So a lifted ban is kept for a while,
and of two entries for one address the later counts.
"""

import contextlib
import ipaddress
import json
import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated

from game.common.files import FileError, parse_toml, read_text
from game.common.text import CHAT_LIMIT, clean
from net import Message, Range, Size, message
from net.address import origin_of
from net.files import save_atomically

MOST_BANS = 5000
_MOST_CHARACTERS = 1000 * MOST_BANS
_REMEMBERED = 30 * 86_400  # seconds for which a ban that is over is kept, so that no other server revives it

Network = ipaddress.IPv4Network | ipaddress.IPv6Network
Moment = Annotated[int, Range(0, 2**36)]  # seconds since 1970

log = logging.getLogger("brawl")


@message(0)
class Ban(Message):
    address: Annotated[str, Size(64)]
    reason: Annotated[str, Size(CHAT_LIMIT)] = ""
    until: Moment = 0  # 0 for no end
    changed: Moment = 0
    lifted: bool = False

    def in_force(self) -> bool:
        return not self.lifted and (not self.until or time.time() < self.until)

    def forgotten(self) -> bool:
        return not self.in_force() and max(self.changed, self.until) < time.time() - _REMEMBERED

    @property
    def term(self) -> str:
        end = datetime(1970, 1, 1) + timedelta(seconds=self.until)  # Windows' gmtime stops at the year 3000
        return f"until {end:%Y-%m-%d %H:%M} UTC" if self.until else "for good"


@dataclass(frozen=True)
class _File:
    version: Annotated[int, Range(1, 1)] = 1
    bans: tuple[Ban, ...] = ()


def network_of(address: str) -> Network | None:
    """An address or a range. An IPv6 address stands for its /64, as it does in every limit."""
    try:
        network = ipaddress.ip_network(address.strip(), strict=False)
    except ValueError:
        return None
    narrow = network.prefixlen > 64
    return ipaddress.ip_network(origin_of(str(network.network_address))) if narrow else network


def spelled(network: Network) -> str:
    return str(network).removesuffix("/32") if network.version == 4 else str(network)


class BanTable:
    """Never changed once made, so any thread may read it."""

    def __init__(self, bans: Iterable[Ban] = ()) -> None:
        self.entries: dict[Network, Ban] = {}
        # The order settles a tie, and in the same way on every server.
        for ban in sorted(bans, key=lambda ban: (ban.changed, ban.lifted, ban.until, ban.reason)):
            if network := network_of(ban.address):
                self.entries[network] = replace(ban, address=spelled(network), reason=clean(ban.reason))
        self.entries = {network: ban for network, ban in self.entries.items() if not ban.forgotten()}
        self._prefixes = {network.prefixlen for network in self.entries}

    def in_force(self) -> list[Ban]:
        return [ban for ban in self.entries.values() if ban.in_force()]

    def find(self, address: str) -> Ban | None:
        """A ban in force that covers `address`."""
        if self.entries and (network := network_of(address)):
            for prefix in self._prefixes:
                ban = prefix <= network.prefixlen and self.entries.get(network.supernet(new_prefix=prefix))
                if ban and ban.in_force():
                    return ban
        return None


class Bans:
    """The tick reads only `table`. The methods touch the disk, and are for other threads."""

    def __init__(self, path: Path) -> None:
        """Raises FileError."""
        self._path = path
        self._lock = threading.Lock()
        self._stamp = self._look()
        self.table = self._read()

    def refresh(self) -> None:
        """Take up what an editor or another server has written. A damaged file changes nothing."""
        with self._lock:
            if (stamp := self._look()) != self._stamp:
                self._stamp = stamp
                try:
                    self.table = self._read()
                except FileError as error:
                    log.error("the bans stay as they were: %s", error)

    def decree(self, ban: Ban) -> None:
        """Add an entry that outranks any before it, whatever clock made that one. Raises FileError."""
        network = network_of(ban.address)
        with self._editing() as old:
            earlier = old.entries.get(network) if network else None
            ban = replace(ban, changed=max(int(time.time()), earlier.changed + 1 if earlier else 0))
            self._write(old, [ban])

    def merge(self, bans: Iterable[Ban]) -> None:
        """Raises FileError."""
        with self._editing() as old:
            self._write(old, bans)

    @contextlib.contextmanager
    def _editing(self) -> Iterator[BanTable]:
        try:
            with self._lock, _locked(self._path.with_suffix(".lock")):
                yield self._read()
        except OSError as error:
            raise FileError(self._path, f"cannot be written ({error.strerror})") from error

    def _write(self, old: BanTable, additions: Iterable[Ban]) -> None:
        table = BanTable([*old.entries.values(), *additions])
        if table.entries != old.entries:
            text = "\n".join(["version = 1\n", *map(_toml, table.entries.values())])
            if len(table.in_force()) > max(MOST_BANS, len(old.in_force())) or len(text) > _MOST_CHARACTERS:
                raise FileError(self._path, f"cannot hold more than {MOST_BANS:,} bans; use ranges instead")
            save_atomically(self._path, text.encode())
        self._stamp = self._look()
        if table.entries != self.table.entries:
            self.table = table

    def _read(self) -> BanTable:
        text = read_text(self._path, _MOST_CHARACTERS) if self._look() else ""
        bans = parse_toml(_File, text, self._path).bans
        for ban in bans:
            if not network_of(ban.address):
                raise FileError(self._path, f"{ban.address!r} is not an IP address or a range of them")
        return BanTable(bans)

    def _look(self) -> tuple[int, ...] | None:
        """Changes whenever the file does; None if there is none."""
        try:
            facts = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return (0,)  # reading it will say what is wrong
        return facts.st_ino, facts.st_mtime_ns, facts.st_size


def _toml(ban: Ban) -> str:
    """For cleaned text, whole numbers and booleans, JSON's spelling is also TOML's."""
    given = {key: value for key, value in asdict(ban).items() if value}
    return "[[bans]]\n" + "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in given.items())


@contextlib.contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keeps other processes out. The system lets go of the lock if this one is killed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_LOCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield
