"""Draws any text safely, each script in its typeface and direction.

Sizes are pixels to the em. Pictures are shared through a cache, so copy one before changing it.
"""

import bisect
import itertools
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import pygame

from game.common.text import clean
from game.view.palette import WHITE, Colour
from game.view.text import bidi, fonts

LINE_HEIGHT = 1.28  # ems; the typeface's own 1.45 leaves capitals below the middle of their box
_DESCENT = 0.288  # ems below the baseline, as in the main typeface
_ELLIPSIS = "..."  # the typeface's own floats at mid-height, as in Chinese
_LONGEST = 600  # characters; bounds the size of a picture
# A word stays whole. Chinese may break anywhere but before a closing mark.
_UNBREAKABLE = re.compile(r"[^\s\u2e80-\uabff\uf900-\uffef]+[，。！？、：；）”]*\s*|.[，。！？、：；）”]*\s*")


class _Run(NamedTuple):
    """Characters of one typeface and direction, from `start` in their line."""

    start: int
    text: str
    typeface: str
    right_to_left: bool

    def font(self, size: int, outline: int = 0) -> pygame.Font:
        return fonts.font(self.typeface, size, outline, self.right_to_left)

    def width(self, size: int, count: int | None = None) -> int:
        return self.font(size).size(self.text[:count])[0]

    def ascent(self, size: int) -> int:
        """From the top of SDL's picture to the baseline, which SDL lowers to make room for a tall glyph."""
        font = self.font(size)
        glyphs = [] if self.text.isascii() else font.metrics(self.text)
        return max([font.get_ascent(), *(glyph[3] for glyph in glyphs if glyph)])


@lru_cache(maxsize=256)
def _runs(line: str) -> tuple[_Run, ...]:
    """From left to right."""
    if line.isascii():
        return (_Run(0, line, fonts.MAIN, False),)
    typefaces = [fonts.typeface_of(character) or fonts.MAIN for character in line]
    for index in range(len(line) - 1, 0, -1):
        if line[index - 1].isalpha() and unicodedata.name(line[index], "").startswith("COMBINING"):
            typefaces[index - 1] = typefaces[index]  # an accent is placed only on a letter of its own run
    runs, levels, start = [], [], 0
    for (typeface, level), group in itertools.groupby(zip(typefaces, bidi.levels(line), strict=True)):
        end = start + len(list(group))
        runs.append(_Run(start, line[start:end], typeface, level % 2 == 1))
        levels.append(level)
        start = end
    return tuple(runs[index] for index in bidi.visual_order(levels))


def _length(line: str, size: int) -> int:
    return sum(run.width(size) for run in _runs(line))


def spans(line: str, size: int, start: int, end: int) -> list[tuple[int, int]]:
    """Left and right of each stretch that `line[start:end]` covers. If it is empty, the first is a caret."""
    found, x = [], 0
    for run in _runs(line):
        first, last, whole = max(start - run.start, 0), min(end - run.start, len(run.text)), run.width(size)
        if first <= last:
            near, far = (min(whole, run.width(size, count)) for count in (first, last))
            stretch = (x + whole - far, x + whole - near) if run.right_to_left else (x + near, x + far)
            found.append((run.start, stretch))
        x += whole
    return [stretch for _start, stretch in sorted(found)]


def line_height(size: int) -> int:
    return round(size * LINE_HEIGHT)


@lru_cache(maxsize=1024)
def render(text: str, size: int, colour: Colour = WHITE, *, outline: Colour | None = None) -> pygame.Surface:
    """One line, `line_height(size)` tall, plus the outline all round if it has one.

    If a glyph reaches further, the picture is taller by as much above as below, so place it by its middle.
    """
    return draw(clean(text, _LONGEST), size, colour, outline)


def draw(line: str, size: int, colour: Colour, outline: Colour | None = None) -> pygame.Surface:
    """As `render`, for printable text whose spaces must stay. The picture is not shared."""
    edge = max(1, round(size / 11)) if outline else 0
    runs = [(run, run.width(size)) for run in _runs(line)]
    length, height = sum(each for _run, each in runs), line_height(size) + 2 * edge
    baseline = line_height(size) - round(size * _DESCENT)
    pieces = []
    for ink, thickness in [(outline, edge), (colour, 0)] if outline else [(colour, 0)]:
        x = inset = edge - thickness
        for run, advance in runs:
            if advance:  # SDL refuses to draw text of no width
                top = baseline - run.ascent(size) + inset
                pieces.append((run.font(size, thickness).render(run.text, True, ink), x, top))
            x += advance
    inked = [piece.get_bounding_rect().move(0, top) for piece, _x, top in pieces]
    spill = max([0, *(max(-box.top, box.bottom - height) for box in inked if box)])
    picture = pygame.Surface((length + 2 * edge, height + 2 * spill), pygame.SRCALPHA)
    picture.blits([(piece, (x, top + spill)) for piece, x, top in pieces], doreturn=False)
    return picture


@lru_cache(maxsize=1024)
def width(text: str, size: int) -> int:
    return _length(clean(text, _LONGEST), size)


@lru_cache(maxsize=1024)
def fit(text: str, size: int, room: int) -> str:
    """`text`, cut with an ellipsis if it is wider than `room` pixels."""
    line = clean(text, _LONGEST)
    if _length(line, size) <= room:
        return line
    return line[: _fitting(line, size, room - _length(_ELLIPSIS, size))].rstrip() + _ELLIPSIS


@lru_cache(maxsize=256)
def wrap(text: str, size: int, room: int, indent: int = 0) -> tuple[str, ...]:
    """Lines of at most `room` pixels, the first of them shorter by `indent`."""
    lines = [""]
    free = room - indent
    for word in _UNBREAKABLE.findall(clean(text, _LONGEST)):
        while word and _length((lines[-1] + word).rstrip(), size) > free:
            if not lines[-1]:
                cut = max(1, _fitting(word, size, free))
                lines[-1], word = word[:cut], word[cut:].lstrip()
            lines.append("")
            free = room
        lines[-1] += word
    return tuple(line.rstrip() for line in lines if line)


def _fitting(line: str, size: int, room: int) -> int:
    """How many leading characters of `line` fit in `room` pixels."""
    return bisect.bisect_right(range(1, len(line) + 1), room, key=lambda count: _length(line[:count], size))
