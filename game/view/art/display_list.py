"""A display list: what a pen drew, kept so that it can be drawn again elsewhere without working it out."""

from collections.abc import Sequence

import pygame

from game.sim.units import Point
from game.view.art.pen import ScreenPen, Trace
from game.view.art.sheets import Blit

Step = tuple[Trace, Sequence[Point]] | list[Blit]


class RecordingPen(ScreenPen):
    """It draws nothing, and lists the steps."""

    def __init__(self, like: ScreenPen) -> None:
        super().__init__(like.surface, like.camera, like.sprites, like.now)
        self._steps: list[Step] = []

    def trace(self, trace: Trace, points: Sequence[Point]) -> None:
        self._steps.append((trace, points))

    def blits(self, blits: list[Blit]) -> None:
        if self._steps and isinstance(last := self._steps[-1], list):
            last += blits
        else:
            self._steps.append(blits)

    def take(self) -> list[Step]:
        """The steps since the last call."""
        steps, self._steps = self._steps, []
        return steps


def play(steps: list[Step], surface: pygame.Surface, right: int, down: int) -> None:
    """So many pixels from where they were recorded."""
    for step in steps:
        if isinstance(step, list):
            surface.fblits(shifted(step, right, down))
        else:
            trace, points = step
            trace(surface, [(x + right, y + down) for x, y in points] if right or down else points)


def bounds(steps: list[Step], margin: int) -> pygame.Rect:
    """Of all that they draw, if no line is more than twice as wide as the margin."""
    boxes = []
    for step in steps:
        if isinstance(step, list):
            boxes += [picture.get_rect(topleft=corner) for picture, corner in step]
        else:
            xs, ys = zip(*step[1], strict=True)
            boxes.append(pygame.Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)))
    return boxes[0].unionall(boxes).inflate(2 * margin, 2 * margin) if boxes else pygame.Rect()


def shifted(blits: list[Blit], right: int, down: int) -> list[Blit]:
    return [(picture, (x + right, y + down)) for picture, (x, y) in blits] if right or down else blits
