"""bans.toml, which servers write and their host may edit.

A server puts a checksum on each entry. One whose checksum is missing or wrong was typed or edited by the
host, and so is dated anew.
"""

import contextlib
import json
import logging
import math
import re
import sys
import threading
import time
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

from game.common.files import FileError, parse_toml, read_text
from game.server.bans import Ban, BanTable, Network, network_of
from net import Failure, Range, Reason
from net.files import save_atomically

MOST_BANS = 5000
_MOST_CHARACTERS = 1000 * MOST_BANS
_RETRY_TIME = 5  # seconds
_EARLIEST_END = 10**9  # in 2001; a smaller number was meant as a date or a duration
_CODE = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^#])*+""")  # a line up to its comment

log = logging.getLogger("brawl")


@dataclass
class _Entry(Ban):
    checksum: str = ""

    @property
    def ban(self) -> Ban:
        return Ban(self.address, self.reason, self.until, self.changed, self.lifted)


@dataclass(frozen=True)
class _File:
    version: Annotated[int, Range(1, 1)] = 1
    bans: tuple[_Entry, ...] = ()


class BanFile:
    """The tick reads only `table`. The methods touch the disk, and are for other threads.

    An entry that cannot be saved counts all the same, and `refresh` saves it once it can.
    """

    def __init__(self, path: Path) -> None:
        """Raises FileError."""
        self.table = BanTable()
        self._path = path
        self._lock = threading.Lock()
        self._saved = self.table.entries  # those with a right checksum
        self._edits: dict[str, Ban] = {}  # the others, by their true checksums, so that each is dated once
        self._added = BanTable()  # since the last save
        self._is_saved = True
        self._failed_at = -math.inf
        self._comments: dict[Network | None, list[str]] = {}  # None is the head of the file
        self._read()

    def refresh(self) -> None:
        """Take up what an editor or another server has written. A damaged file changes nothing."""
        with self._lock:
            self._catch_up()
            if time.monotonic() >= self._failed_at + _RETRY_TIME:
                with contextlib.suppress(FileError):
                    self._save()

    def decree(self, *bans: Ban) -> None:
        """Add entries that outrank any before them. Raises Failure, or FileError if they are not saved."""
        with self._lock:
            self._catch_up()
            if any(ban.in_force() for ban in bans) and len(self.table.in_force()) >= MOST_BANS:
                raise Failure(
                    Reason.FULL, f"There are {MOST_BANS:,} bans; lift some, and use ranges instead."
                )
            known = self.table.entries
            self._add([ban.outranking(known.get(key)) for ban in bans if (key := network_of(ban.address))])

    def merge(self, bans: Iterable[Ban]) -> None:
        """Add another server's entries. Raises FileError if they are not saved."""
        with self._lock:
            self._catch_up()
            self._add(bans)

    def _add(self, bans: Iterable[Ban]) -> None:
        old = self.table.entries
        self._adopt([*old.values(), *bans])
        news = (ban for key, ban in self.table.entries.items() if ban != old.get(key))
        self._added = BanTable([*self._added.entries.values(), *news])
        self._save()

    def _adopt(self, bans: Iterable[Ban]) -> None:
        if (table := BanTable(bans)).entries != self.table.entries:
            self.table = table
        self._is_saved = self.table.entries == self._saved

    def _catch_up(self) -> None:
        if self._look() != self._stamp:
            try:
                self._read()
            except FileError as error:
                log.error("the bans stay as they were: %s", error)
            else:
                log.info("%s has changed; %d bans are in force", self._path.name, len(self.table.in_force()))

    def _read(self) -> None:
        self._stamp = self._look()
        text = read_text(self._path, _MOST_CHARACTERS) if self._stamp else ""
        entries = [(self._key_of(entry), entry) for entry in parse_toml(_File, text, self._path).bans]
        saved = BanTable(entry.ban for _, entry in entries if entry.checksum == _checksum(entry.ban))
        # An editor may have written back entries that were outranked while it had the file open.
        ours = [ban for key, _ in entries if (ban := self.table.entries.get(key))]
        known = BanTable([*ours, *saved.entries.values(), *self._added.entries.values()]).entries
        self._edits = {
            checksum: self._edits.get(checksum) or entry.ban.outranking(known.get(key))
            for key, entry in entries
            if entry.checksum != (checksum := _checksum(entry.ban))
        }
        self._saved, self._comments = saved.entries, {}
        for key, comments in zip([None, *(key for key, _ in entries)], _comments_in(text), strict=False):
            self._comments.setdefault(key, []).extend(comments)
        self._adopt([*known.values(), *self._edits.values()])

    def _key_of(self, entry: _Entry) -> Network:
        if not (network := network_of(entry.address)):
            raise FileError(self._path, f"{entry.address!r} is not an IP address or a range of them")
        if 0 < entry.until < _EARLIEST_END and entry.checksum != _checksum(entry.ban):
            raise FileError(self._path, f"until = {entry.until} is long past; it counts seconds since 1970")
        return network

    def _save(self) -> None:
        if self._is_saved:
            return
        self._failed_at = time.monotonic()
        try:
            with _locked(self._path.with_suffix(".lock")):
                self._read()
                head = _lines(*self._comments.get(None, ()), "version = 1")
                entries = (_toml(ban, self._comments.get(key, ())) for key, ban in self.table.entries.items())
                text = "\n".join([head, *entries])
                if len(text) > _MOST_CHARACTERS:
                    raise FileError(self._path, f"cannot hold more than {_MOST_CHARACTERS:,} characters")
                save_atomically(self._path, text.encode())
                self._stamp = self._look()
        except OSError as error:
            raise FileError(self._path, f"cannot be written ({error.strerror})") from error
        self._saved, self._edits, self._added = self.table.entries, {}, BanTable()
        self._is_saved, self._failed_at = True, -math.inf

    def _look(self) -> tuple[int, ...] | None:
        """Changes whenever the file does; None if there is none."""
        try:
            facts = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return (0,)  # reading it will say what is wrong
        return facts.st_ino, facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size


def _checksum(ban: Ban) -> str:
    fields = f"{ban.address} {ban.until} {ban.changed} {ban.lifted:d} {ban.reason}"
    return f"{zlib.crc32(fields.encode()):08x}"


def _comments_in(text: str) -> list[list[str]]:
    """For the head of the file and then for each entry: the comments in it and just above it."""
    found: list[list[str]] = [[]]
    waiting: list[str] = []
    for line in [*text.split("\n"), ""]:
        code = match[0] if (match := _CODE.match(line)) else line
        if comment := line.removeprefix(code):
            waiting.append(comment)
        if code.lstrip().startswith("[["):
            found.append([])
        if code.strip() or not comment:
            found[-1] += waiting
            waiting = []
    return found


def _toml(ban: Ban, comments: Iterable[str]) -> str:
    """For cleaned text, whole numbers and booleans, JSON's spelling is also TOML's."""
    fields = asdict(ban) | {"checksum": _checksum(ban)}
    given = {key: json.dumps(value, ensure_ascii=False) for key, value in fields.items() if value}
    return _lines(*comments, "[[bans]]", *(f"{key} = {value}" for key, value in given.items()))


def _lines(*lines: str) -> str:
    return "".join(f"{line}\n" for line in lines)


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
