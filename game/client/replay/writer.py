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
        self._open: tuple[Path, BinaryIO] | None = None

    def add_chapter(self, header: bytes, span: bytes, chapter: bytes) -> None:
        """The first chapter since `finish` starts a new file, with `header`."""
        if self.failure:
            return
        is_first = not self._open
        try:
            if not self._open:
                path = shelf.new_path()
                self._open = path, path.open("xb")
                self._open[1].write(container.opening(header))
            path, file = self._open
            file.write(container.chapter(span, zlib.compress(chapter)))
            file.flush()
        except OSError as error:
            self._give_up(error, remove=is_first)
            return
        if is_first:
            shelf.claim(path)

    def finish(self) -> None:
        """Old recordings are removed only now, when the new one is known to be whole on the disk."""
        if not self._open:
            return
        path, file = self._open
        try:
            file.write(container.ending())
            file.flush()
            os.fsync(file.fileno())
            file.close()
        except OSError as error:
            self._give_up(error, remove=False)
            return
        self._open = None
        shelf.prune(path)

    def _give_up(self, error: OSError, remove: bool) -> None:
        self.failure = error
        if self._open:
            (path, file), self._open = self._open, None
            with contextlib.suppress(OSError):  # closing tries the failed write once more
                file.close()
            if remove:
                with contextlib.suppress(OSError):
                    path.unlink()
