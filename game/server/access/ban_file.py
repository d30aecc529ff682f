"""Keeps a server's bans and bans.toml in step, while other servers write the file and its host edits it.

Servers save under a file lock, and merge what they find before they write (read, modify, write). An editor
takes no lock, so the file is also polled for changes, and `ban_ledger` says what a missing entry means.
"""

import contextlib
import math
import os
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from game.common.files import FileError, read_text
from game.server import log
from game.server.access.ban_ledger import Ledger
from game.server.access.ban_text import BanText, is_cut_short
from game.server.access.bans import Ban, BanTable
from net import Failure, Reason
from net.files import Stamp, save_atomically, stamp_of

MOST_BANS = 5000
_MOST_CHARACTERS = 1000 * MOST_BANS
_RETRY_TIME = 5  # seconds
_LOCK_TIME = 2  # seconds; an admin command and the directory's lease both outlast it


class BanFile:
    """The tick reads only `table`. The methods touch the disk, and are for other threads.

    An entry that cannot be saved counts all the same, and `refresh` saves it once it can.
    """

    def __init__(self, path: Path) -> None:
        """Raises FileError."""
        self.table = BanTable()
        self._path = path
        self._lock = threading.Lock()
        self._file = BanText()
        self._ledger = Ledger()
        self._stamp: Stamp = None
        self._ledger_stamp: Stamp = None
        self._is_damaged = False
        self._is_lost = False  # so `_file` is the ledger's copy
        self._is_saved = True
        self._edits: dict[str, Ban] = {}  # the host's, as typed and until saved, so that each is dated once
        self._failed_at = -math.inf
        self._read()

    def refresh(self) -> None:
        """Take up what an editor or another server has written. A damaged file changes nothing."""
        with self._lock:
            self._reload_if_changed()
            if not self._is_damaged and time.monotonic() >= self._failed_at + _RETRY_TIME:
                with contextlib.suppress(FileError):
                    self._save()

    def add(self, *bans: Ban) -> None:
        """Add entries that outrank any before them. Raises Failure, or FileError if they are not saved."""
        with self._lock:
            self._reload_if_changed()
            given, in_force = [*filter(None, map(Ban.normalised, bans))], self.table.in_force()
            new = {ban.key for ban in given if ban.in_force()} - {ban.key for ban in in_force}
            if new and len(in_force) >= MOST_BANS:
                sentence = f"There are {MOST_BANS:,} bans; lift some, and use ranges instead."
                raise Failure(Reason.FULL, sentence)
            self._override(given)
            self._save()

    def merge(self, bans: Iterable[Ban]) -> None:
        """Add another server's entries. Raises FileError if they are not saved."""
        with self._lock:
            self._reload_if_changed()
            self._merge_in(bans)
            self._save()

    def _merge_in(self, bans: Iterable[Ban]) -> None:
        if (table := BanTable(bans, self.table)).entries != self.table.entries:
            self.table, self._is_saved = table, False

    def _override(self, bans: Iterable[Ban]) -> None:
        self._merge_in(ban.outranking(self.table.entries.get(ban.key)) for ban in bans)

    def _has_changed(self) -> bool:
        return stamp_of(self._path) != self._stamp or stamp_of(self._beside(".ledger")) != self._ledger_stamp

    def _reload_if_changed(self) -> None:
        if self._has_changed():
            before = self.table
            try:
                self._read()
            except FileError as error:
                log.error("the bans stay as they were: %s", error)
            if self.table is not before:
                log.info("%s has changed; %d bans are in force", self._path.name, len(self.table.in_force()))

    def _read(self) -> None:
        self._is_damaged = True  # until the file has been read to its end
        # The ledger is written last and read first, so that it never lists an entry before the file has it.
        if (stamp := stamp_of(self._beside(".ledger"))) != self._ledger_stamp:
            self._ledger_stamp = stamp
            self._ledger = Ledger.load(self._beside(".ledger")) or self._ledger
            self._merge_in(self._ledger.bans)
        if (text := self._read_text()) != self._file.text:
            self._file = BanText.parse(text, self._path)
        self._is_damaged, self._is_saved = False, not text and self._is_saved

        known, counted, were_deleted = self.table.entries, self._file.counted(), set(self._ledger.deleted)
        # An entry that the host deleted and has now put back counts as typed.
        typed = {key: ban for key, (ban, is_typed) in counted.items() if is_typed or key in were_deleted}
        edits = [ban for key, ban in typed.items() if ban != self._edits.get(key)]
        deleted = [known[key] for key in self._ledger.record(self._file) if key in known]
        lifted = [replace(ban, lifted=True) for ban in deleted if ban.in_force()]
        self._ledger.deleted += tuple(ban.key for ban in lifted)
        self._edits = typed
        self._merge_in(ban for key, (ban, _) in counted.items() if key not in typed)
        self._override([*edits, *lifted])

    def _read_text(self) -> str:
        """The ledger's copy stands in for a file that is gone or was cut short."""
        self._stamp = stamp_of(self._path)
        if self._path.is_symlink() and not self._beside(".lock").parent.is_dir():
            raise FileError(self._path, "is a link into a folder that is not there")
        text = read_text(self._path, _MOST_CHARACTERS) if self._stamp else ""
        self._is_lost = bool(self._ledger.text) and is_cut_short(text, self._ledger.text)
        if self._is_lost:
            log.warning("%s is gone or cut short, and will be restored; unban lifts a ban", self._path)
            self._failed_at = time.monotonic()  # an editor may be half way through saving it
            return self._ledger.text
        if self._stamp and not text.strip():
            raise FileError(self._path, "is empty; restore it from a backup, or remove it to have no bans")
        return text

    def _save(self) -> None:
        if self._is_saved:
            return
        import filelock  # slow to import, and a window's own server has no bans

        self._failed_at = time.monotonic()
        try:
            self._beside(".lock").parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self._beside(".lock")).acquire(_LOCK_TIME, poll_interval=0.01):
                self._write()
        except filelock.Timeout as error:
            raise FileError(self._path, "cannot be written (another server holds its lock)") from error
        except OSError as error:
            raise FileError(self._path, f"cannot be written ({error.strerror})") from error
        self._is_saved, self._failed_at = True, -math.inf

    def _write(self) -> None:
        file = None
        while not file or self._has_changed():  # an editor takes no lock, so look again at the last moment
            if self._is_damaged or self._has_changed():
                self._read()
            file = self._file.updated(self.table.entries, self._ledger.revision + 1)
        if len(file.text) > _MOST_CHARACTERS:
            raise FileError(self._path, f"cannot hold more than {_MOST_CHARACTERS:,} characters")
        if file is not self._file or self._is_lost:
            save_atomically(self._path, file.text.encode())
            self._stamp, self._is_lost = (), False  # so it is read again, in case an editor was quick
            self._ledger.record(file, file.changed_from(self._file))
            self._file = file
        self._edits = {}
        self._ledger.save(self._beside(".ledger"), self.table.entries)
        self._ledger_stamp = stamp_of(self._beside(".ledger"))

    def _beside(self, suffix: str) -> Path:
        """Servers that reach one file by different links must share its lock and its ledger."""
        return Path(os.path.realpath(self._path)).with_suffix(suffix)
