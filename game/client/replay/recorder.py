"""Records what a ClientWorld shows, one file to a match."""

import contextlib
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from typing import BinaryIO

from game.client.replay import file, shelf
from game.client.replay.file import CODEC, Chapter, Header, Span
from game.client.world import ClientWorld
from game.sim.facts import Fact, Hurt, Staged

CHAPTER_TIME = 5000  # ms; also the most that a crash loses
_CHAPTER_FACTS = 1500  # a crowd's chapters are shorter, so that packing or unpacking one fits in a frame


class Recorder:
    """Call `update` after each advance of the world. The disk is touched only on a thread of its own."""

    def __init__(self, world: ClientWorld) -> None:
        self.failure: OSError | None = None  # after which nothing more is recorded
        self._world = world
        self._writer = ThreadPoolExecutor(1, "replay")
        self._file: BinaryIO | None = None
        self._match: tuple[object, ...] = ()
        self._keyframe: tuple[Fact, ...] = ()
        self._facts: list[Fact] = []
        self._start = self._end = self._file_start = 0
        self._header: bytes | None = None  # until it has been written
        self._bytes = self._chapters = 0

    def update(self) -> None:
        world = self._world
        if not world.ready or self.failure:
            return
        now = max(0, int(world.time))
        match = world.sim.staged_at, world.rules.text, world.arena.rows
        restaged = match != self._match or any(type(fact) is Staged for fact in world.applied)
        if restaged or self._is_full(now):
            self._finish_chapter()
            self._match, self._file_start, self._end = match, now, now
            self._bytes = self._chapters = 0
            self._header = CODEC.encode(
                Header(world.rules.name, world.arena.name, int(time.time()), world.my_id)
            )
            self._begin_chapter()
            return
        self._end = max(self._end, now)
        # After a stall, more can have piled up than a chapter holds. The next keyframe covers it.
        broken = world.restarted or len(world.applied) > _CHAPTER_FACTS
        if not broken:
            self._facts += world.applied
        if broken or self._end - self._start >= CHAPTER_TIME or len(self._facts) >= _CHAPTER_FACTS:
            self._finish_chapter()
            self._begin_chapter()

    def close(self) -> None:
        self._finish_chapter()
        self._writer.shutdown()
        self._close_file()

    def _is_full(self, now: int) -> bool:
        return (
            now - self._file_start > file.LONGEST
            or self._chapters >= file.MOST_CHAPTERS - 1
            or self._bytes > file.MOST_BYTES - 2 * file.MOST_CHAPTER_BYTES
        )

    def _begin_chapter(self) -> None:
        self._start, self._facts = self._end, []
        self._keyframe = tuple(self._world.sim.describe(self._start))

    def _finish_chapter(self) -> None:
        if self._end == self._start:
            return
        knock_outs = [fact.at for fact in self._facts if type(fact) is Hurt and not fact.hp]
        span = CODEC.encode(Span(self._start, self._end, tuple(knock_outs[: file.MOST_KNOCK_OUTS])))
        chapter = CODEC.encode(Chapter(self._keyframe, tuple(self._facts)))
        self._writer.submit(self._write, self._header, span, chapter)
        self._start, self._header = self._end, None
        self._bytes += len(span) + len(chapter)
        self._chapters += 1

    def _write(self, header: bytes | None, span: bytes, chapter: bytes) -> None:
        if self.failure:
            return
        try:
            if header:
                self._close_file()
                self._file = shelf.new_path().open("xb")
                self._file.write(file.SIGNATURE + file.record(header))
            assert self._file
            self._file.write(file.record(span) + file.record(zlib.compress(chapter)))
            self._file.flush()
        except OSError as error:
            self.failure = error

    def _close_file(self) -> None:
        if self._file:
            with contextlib.suppress(OSError):  # all was flushed, or `failure` already says why not
                self._file.close()
