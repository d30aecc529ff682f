"""Unsaved work, kept in the user's folder so that it outlasts a crash.

Each editor has a draft of its own and holds a lock on it. The system frees the lock however the editor
ends, so a draft that can be locked was left behind.
"""

import contextlib
import json
import secrets
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, Self

import filelock
import msgspec

from game.client.editor.design import Design, History
from game.client.editor.document import Document, Origin
from game.common.files import read_text
from game.common.folders import user_folder
from game.sim.arena.file import LONGEST_TEXT, read_arena
from net.files import save_atomically


@dataclass
class _Stored:
    version: Literal[1]
    arena: str  # as in its file
    origin: Origin


class Draft:
    """It is written on a thread, since waiting for the disk would hold up a frame."""

    def __init__(self, document: Document, path: Path | None = None) -> None:
        self.document = document
        self.error: OSError | None = None  # of the last write
        self._path = path or _folder() / f"{secrets.token_hex(8)}.json"
        self._lock = filelock.FileLock(self._path.with_suffix(".lock"), blocking=False, thread_local=False)
        self._writer = ThreadPoolExecutor(1, "draft")
        self._writing: Future[None] | None = None
        self._written = self._state() if path else None

    @classmethod
    def recover(cls, file: Path | None = None) -> Self | None:
        """The newest that was left behind, of this file or of any. One that cannot be read is left alone."""
        for path in _newest_first():
            with contextlib.suppress(OSError, ValueError, RecursionError):
                stored = msgspec.convert(json.loads(read_text(path, 2 * LONGEST_TEXT)), _Stored)
                design = Design.read(read_arena(stored.arena, path.name))
                draft = cls(Document(History(design), None, stored.origin), path)
                if not file or (draft.document.path and draft.document.path.resolve() == file.resolve()):
                    draft._lock.acquire()
                    return draft
        return None

    def update(self) -> None:
        """Call in each frame. While the disk is busy, changes are gathered into the next write."""
        if (not self._writing or self._writing.done()) and (state := self._state()) != self._written:
            self._written, self._writing = state, self._writer.submit(self._write, state)

    def close(self) -> None:
        self._writer.shutdown()
        self._write(self._state())
        if self._lock.is_locked:
            self._lock.release()
            with contextlib.suppress(OSError):
                Path(self._lock.lock_file).unlink()

    def _state(self) -> tuple[Design, Origin] | None:
        return (self.document.design, self.document.origin) if self.document.is_unsaved else None

    def _write(self, state: tuple[Design, Origin] | None) -> None:
        try:
            if state:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                if not self._lock.is_locked:
                    self._lock.acquire()
                save_atomically(self._path, json.dumps(asdict(_Stored(1, state[0].text, state[1]))).encode())
            elif self._lock.is_locked:
                self._path.unlink(missing_ok=True)
        except OSError as error:
            self.error = error
        else:
            self.error = None


def _folder() -> Path:
    return user_folder() / "drafts"


def _newest_first() -> list[Path]:
    times = {}
    for path in _folder().glob("*.json"):
        with contextlib.suppress(OSError):
            times[path] = path.stat().st_mtime_ns
    return sorted(times, key=times.__getitem__, reverse=True)
