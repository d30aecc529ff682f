"""Writes recordings to the disk. A failed write, as on a full disk, costs no earlier recording."""

import contextlib
import os
import zlib
from pathlib import Path
from typing import BinaryIO

from game.client.replay import container, shelf


class Writer:
    """Writes one file after another. Its methods block, and only one thread may call them at a time."""

    def __init__(self) -> None:
        self.failure: OSError | None = None  # after which nothing more is written
        self._file: BinaryIO | None = None

    def add_chapter(self, header: bytes, span: bytes, chapter: bytes) -> None:
        """The first chapter since `finish` starts a new file, with `header`."""
        if self.failure:
            return
        opening = b"" if self._file else container.opening(header)
        try:
            file = self._file = self._file or shelf.new_path().open("xb")
            file.write(opening + container.chapter(span, zlib.compress(chapter)))
            file.flush()
        except OSError as error:
            self._give_up(error, remove=bool(opening))
            return
        if opening:
            shelf.claim(Path(file.name))

    def finish(self) -> None:
        """Old recordings are removed only now, when the new one is known to be whole on the disk."""
        if not (file := self._file):
            return
        try:
            with file:
                file.write(container.ending())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            self.failure = error
        else:
            shelf.prune(Path(file.name))
        self._file = None

    def _give_up(self, error: OSError, remove: bool) -> None:
        self.failure, file, self._file = error, self._file, None
        if file:
            with contextlib.suppress(OSError):  # closing tries the failed write once more
                file.close()
            if remove:
                with contextlib.suppress(OSError):
                    Path(file.name).unlink()
