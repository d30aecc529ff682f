"""Fills a ClientWorld from a replay."""

import bisect
import contextlib
import functools
import itertools

from game.client.replay.file import Fault, Replay, ReplayError
from game.client.world import ClientWorld
from game.common.files import FileError

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)


class Playback:
    """Making one, `update` and `seek` raise ReplayError on reaching a damaged chapter."""

    def __init__(self, replay: Replay, skip_damage: bool = False) -> None:
        """With `skip_damage`, it starts at the first chapter that is whole."""
        self.replay = replay
        self.world = ClientWorld()
        self.speed = 1.0
        self.paused = False
        self._starts = [span.start for span in replay.spans]
        self._index = 0
        self._chapter = functools.lru_cache(maxsize=2)(replay.chapter)  # a drag seeks in every frame
        if not (skip_damage and self.seek_past_damage(replay.start)):
            self.seek(replay.start)

    @property
    def finished(self) -> bool:
        return self.world.time >= self.replay.end

    def update(self, dt: float) -> None:
        world = self.world
        time = min(world.time + (0 if self.paused else dt * self.speed * 1000), self.replay.end)
        for index in range(self._index + 1, self._index_at(time) + 1):
            world.advance(self._starts[index])
            happened = world.events
            self._open(index, self._starts[index], jump=False)
            for event in happened:
                world.announce(event)
        world.advance(time)

    def seek(self, time: float) -> None:
        time = min(max(time, self.replay.start), self.replay.end)
        self._open(self._index_at(time), time, jump=True)
        self.world.advance(time)

    def seek_past_damage(self, time: float, backwards: bool = False) -> bool:
        """Go to the nearest instant from `time` on, or back, that can be shown. False if there is none."""
        spans, index = self.replay.spans, max(self._index_at(time), 0)
        for span in spans[index::-1] if backwards else spans[index:]:
            with contextlib.suppress(ReplayError):
                self.seek(min(time, span.end - 1) if backwards else max(time, span.start))
                return True
        return False

    def _index_at(self, time: float) -> int:
        return bisect.bisect_right(self._starts, time) - 1

    def _open(self, index: int, time: float, jump: bool) -> None:
        """What came before `time` goes in with the keyframe, so that it makes no events."""
        chapter = self._chapter(index)
        past = tuple(itertools.takewhile(lambda fact: fact.at <= time, chapter.facts)) if jump else ()
        if jump:
            self.world.fighters.clear()
        try:
            self.world.replace(chapter.keyframe + past, time)
        except FileError as error:
            raise ReplayError(self.replay.path, Fault.DAMAGED, error) from error
        self.world.feed(chapter.facts[len(past) :])
        self._index = index
