"""bans.toml, which servers write and their host may edit."""

import contextlib
import json
import logging
import math
import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Annotated

from game.common.files import FileError, parse_toml, read_text
from game.server.bans import Ban, BanTable, Network, network_of
from net import Range
from net.files import save_atomically

MOST_BANS = 5000
_MOST_CHARACTERS = 1000 * MOST_BANS
_RETRY_TIME = 5  # seconds
_CODE = re.compile(r"""(?:"(?:\\.|[^"\\])*"|'[^']*'|[^#])*+""")  # a line up to its comment

log = logging.getLogger("brawl")


@dataclass(frozen=True)
class _File:
    version: Annotated[int, Range(1, 1)] = 1
    bans: tuple[Ban, ...] = ()


class BanFile:
    """The tick reads only `table`. The methods touch the disk, and are for other threads.

    An entry that cannot be saved counts all the same, and `refresh` saves it once it can.
    """

    def __init__(self, path: Path) -> None:
        """Raises FileError."""
        self.table = self._saved = BanTable()
        self._path = path
        self._lock = threading.Lock()
        self._unsaved: list[Ban] = []
        self._tried_at = -math.inf  # to save those
        self._comments: dict[Network | None, list[str]] = {}  # None is the head of the file
        self._read()

    def refresh(self) -> None:
        """Take up what an editor or another server has written. A damaged file changes nothing."""
        with self._lock:
            self._catch_up()
            if time.monotonic() >= self._tried_at + _RETRY_TIME:
                with contextlib.suppress(FileError):
                    self._save()

    def decree(self, *bans: Ban) -> None:
        """Add entries that outrank any before them. Raises FileError."""
        with self._lock:
            self._catch_up()
            known = self.table.entries
            self._add(ban.outranking(known.get(key)) for ban in bans if (key := network_of(ban.address)))

    def merge(self, bans: Iterable[Ban]) -> None:
        """Add another server's entries. Raises FileError."""
        with self._lock:
            self._catch_up()
            theirs = BanTable(bans).entries
            edited = (  # by hand, while no server was running to notice
                ours.outranking(rival)
                for key, ours in self.table.entries.items()
                if (rival := theirs.get(key)) and rival.changed == ours.changed and rival != ours
            )
            self._add([*theirs.values(), *edited])

    def _add(self, bans: Iterable[Ban]) -> None:
        table = BanTable([*self.table.entries.values(), *bans])
        if len(table.in_force()) > max(MOST_BANS, len(self.table.in_force())):
            raise FileError(self._path, f"cannot hold more than {MOST_BANS:,} bans; use ranges instead")
        self._adopt(table)
        self._save()

    def _adopt(self, table: BanTable) -> None:
        self._unsaved = [ban for key, ban in table.entries.items() if ban != self._saved.entries.get(key)]
        if table.entries != self.table.entries:
            self.table = table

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
        bans = parse_toml(_File, text, self._path).bans
        keys = [network_of(ban.address) for ban in bans]
        if None in keys:
            wrong = bans[keys.index(None)].address
            raise FileError(self._path, f"{wrong!r} is not an IP address or a range of them")
        self._comments = {}
        for key, comments in zip([None, *keys], _comments_in(text), strict=False):
            self._comments.setdefault(key, []).extend(comments)
        before, self._saved = self._saved.entries, _dated(bans, self._stamp[0] // 10**9 if self._stamp else 0)
        edited = (  # a server would have made them later
            ban.outranking(old)
            for key, ban in self._saved.entries.items()
            if (old := before.get(key)) and ban.changed <= old.changed and ban != old
        )
        self._adopt(BanTable([*self._saved.entries.values(), *edited, *self._unsaved]))

    def _save(self) -> None:
        if not self._unsaved:
            return
        self._tried_at = time.monotonic()
        try:
            with _locked(self._path.with_suffix(".lock")):
                self._read()
                head = _lines(*self._comments.get(None, ()), "version = 1")
                entries = (_toml(ban, self._comments.get(key, ())) for key, ban in self.table.entries.items())
                text = "\n".join([head, *entries])
                if len(text) > _MOST_CHARACTERS:
                    raise FileError(self._path, f"cannot hold more than {_MOST_CHARACTERS:,} characters")
                save_atomically(self._path, text.encode())
                self._stamp, self._saved, self._unsaved = self._look(), self.table, []
        except OSError as error:
            raise FileError(self._path, f"cannot be written ({error.strerror})") from error

    def _look(self) -> tuple[int, ...] | None:
        """When the file was written, in ns, and more that changes with it; None if there is none."""
        try:
            facts = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return (0,)  # reading it will say what is wrong
        return facts.st_mtime_ns, facts.st_ino, facts.st_size


def _dated(bans: tuple[Ban, ...], written_at: int) -> BanTable:
    """An entry without a date was typed in, and so outranks the file's others."""
    dated = BanTable(ban for ban in bans if ban.changed).entries
    typed = [
        replace(ban, changed=max(written_at, dated[key].changed + 1 if key in dated else 1))
        for key, ban in BanTable(ban for ban in bans if not ban.changed).entries.items()
    ]
    return BanTable([*dated.values(), *typed])


def _comments_in(text: str) -> list[list[str]]:
    """For the head of the file and then for each entry: the comments in it and just above it."""
    found: list[list[str]] = [[]]
    waiting: list[str] = []
    for line in text.split("\n"):
        code = match[0] if (match := _CODE.match(line)) else line
        if comment := line.removeprefix(code):
            waiting.append(comment)
        if code.lstrip().startswith("[["):
            found.append([])
        if code.strip():
            found[-1] += waiting
            waiting = []
    found[-1] += waiting
    return found


def _toml(ban: Ban, comments: Iterable[str]) -> str:
    """For cleaned text, whole numbers and booleans, JSON's spelling is also TOML's."""
    given = {key: json.dumps(value, ensure_ascii=False) for key, value in asdict(ban).items() if value}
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
