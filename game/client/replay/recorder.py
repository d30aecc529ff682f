"""Records what a ClientWorld shows, one file to a match."""

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from game.client.replay import container, file
from game.client.replay.file import CODEC, Chapter, Header, Span
from game.client.replay.writer import Writer
from game.client.world import ClientWorld
from game.sim.facts import Fact, MatchStarted, Phase

CHAPTER_TIME = 5000  # ms; also the most that a crash loses
CHAPTER_FACTS = 1500  # a crowd's chapters are shorter, so that packing or unpacking one fits in a frame


class Recorder:
    """Call `update` after each advance of the world. The disk is written on another thread."""

    def __init__(self, world: ClientWorld) -> None:
        self._world = world
        self._writer = Writer()
        self._thread = ThreadPoolExecutor(1, "replay")
        self._match: tuple[object, ...] = ()
        self._keyframe: tuple[Fact, ...] = ()
        self._facts: list[Fact] = []
        self._start = self._end = self._file_start = 0
        self._header = b""
        self._bytes = self._chapters = 0

    @property
    def failure(self) -> OSError | None:
        """Why nothing more is recorded."""
        return self._writer.failure

    def update(self) -> None:
        world = self._world
        if not world.ready or self.failure:
            return
        if world.phase is Phase.LOBBY:  # warm-ups would push matches out of those that are kept
            if self._match:
                self._finish_file()
            return
        now = max(0, int(world.time))
        match = world.sim.started_at, world.rules.text, world.arena.base.rows
        is_new = match != self._match or any(type(fact) is MatchStarted for fact in world.applied)
        if is_new or self._is_full(now):
            self._finish_file()
            self._match, self._file_start, self._end = match, now, now
            self._bytes = self._chapters = 0
            header = Header(world.rules.name, world.arena.name, int(time.time()), world.my_id)
            self._header = CODEC.encode(header)
            self._begin_chapter()
            return
        self._end = max(self._end, now)
        # After a stall, more can have piled up than a chapter holds. The next keyframe covers it.
        broken = world.restarted or len(world.applied) > CHAPTER_FACTS
        if not broken:
            self._facts += world.applied
        if broken or self._end - self._start >= CHAPTER_TIME or len(self._facts) >= CHAPTER_FACTS:
            self._finish_chapter()
            self._begin_chapter()

    def close(self) -> None:
        self._finish_chapter()
        self._thread.shutdown()
        self._writer.finish()

    def _is_full(self, now: int) -> bool:
        return (
            now - self._file_start > file.LONGEST
            or self._chapters >= file.MOST_CHAPTERS - 1
            or self._bytes > file.MOST_BYTES - 2 * container.LARGEST_PART
        )

    def _finish_file(self) -> None:
        self._finish_chapter()
        self._thread.submit(self._writer.finish)
        self._match = ()

    def _begin_chapter(self) -> None:
        self._start, self._facts = self._end, []
        self._keyframe = tuple(self._world.sim.describe(self._start))

    def _finish_chapter(self) -> None:
        if self._end == self._start:
            return
        span, chapter = encode_chapter(self._start, self._end, self._keyframe, self._facts)
        self._thread.submit(self._writer.add_chapter, self._header, span, chapter)
        self._start = self._end
        self._bytes += len(span) + len(chapter)
        self._chapters += 1


def encode_chapter(
    start: int, end: int, keyframe: Sequence[Fact], facts: Sequence[Fact]
) -> tuple[bytes, bytes]:
    """Its span, and the chapter itself."""
    span = Span(start, end, file.knock_outs_in(keyframe, facts), file.people_who_left((*keyframe, *facts)))
    return CODEC.encode(span), CODEC.encode(Chapter(tuple(keyframe), tuple(facts)))
