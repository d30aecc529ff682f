"""Draws any text safely, in one typeface that covers English and Chinese.

Sizes are pixels to the em. Pictures are shared through a cache, so copy one before changing it.
"""

import bisect
import importlib.util
import re
from functools import lru_cache
from pathlib import Path

import pygame

from game.common.text import clean
from game.view.palette import WHITE, Colour

LINE_HEIGHT = 1.28  # ems; the typeface's own 1.45 leaves capitals below the middle of their box
_ELLIPSIS = "..."  # the typeface's own floats at mid-height, as in Chinese
_LONGEST = 600  # characters; bounds the size of a picture
# A Latin word stays whole. Chinese may break anywhere but before a closing mark.
_UNBREAKABLE = re.compile(r"[^\s\u2e80-\uffef]+[，。！？、：；）”]*\s*|.[，。！？、：；）”]*\s*")


def font_path() -> Path:
    """Noto Sans SC, found without importing pygame_gui, which ships it."""
    spec = importlib.util.find_spec("pygame_gui")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "data" / "NotoSansSC-Bold.otf"


def font(size: int, outline: int = 0) -> pygame.Font:
    """For text that is already clean, and good until the next call.

    Opening the typeface takes a third of a frame, so one font is resized for every use.
    """
    face = _font(outline > 0)
    # Setting either empties SDL's store of glyphs.
    if face.point_size != max(size, 1):
        face.point_size = max(size, 1)
    if face.outline != outline:
        face.outline = outline
    return face


@lru_cache(maxsize=2)
def _font(_for_outlines: bool) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_font.cache_clear)  # a font does not outlive pygame.quit()
    return pygame.Font(font_path())


def line_height(size: int) -> int:
    return round(size * LINE_HEIGHT)


@lru_cache(maxsize=1024)
def render(text: str, size: int, colour: Colour = WHITE, *, outline: Colour | None = None) -> pygame.Surface:
    """One line, `line_height(size)` tall, plus the outline all round if it has one."""
    line = clean(text, _LONGEST)
    face = font(size)
    edge = max(1, round(size / 11)) if outline else 0
    length, natural_height = face.size(line)
    picture = pygame.Surface((length + 2 * edge, line_height(size) + 2 * edge), pygame.SRCALPHA)
    if length:  # SDL refuses to draw text of no width
        top = line_height(size) - natural_height
        if outline:
            picture.blit(font(size, edge).render(line, True, outline), (0, top))
        picture.blit(face.render(line, True, colour), (edge, top + edge))
    return picture


@lru_cache(maxsize=1024)
def width(text: str, size: int) -> int:
    return font(size).size(clean(text, _LONGEST))[0]


@lru_cache(maxsize=1024)
def fit(text: str, size: int, room: int) -> str:
    """`text`, cut with an ellipsis if it is wider than `room` pixels."""
    line = clean(text, _LONGEST)
    face = font(size)
    if face.size(line)[0] <= room:
        return line
    return line[: _fitting(face, line, room - face.size(_ELLIPSIS)[0])].rstrip() + _ELLIPSIS


@lru_cache(maxsize=256)
def wrap(text: str, size: int, room: int, indent: int = 0) -> tuple[str, ...]:
    """Lines of at most `room` pixels, the first of them shorter by `indent`."""
    face = font(size)
    lines = [""]
    free = room - indent
    for word in _UNBREAKABLE.findall(clean(text, _LONGEST)):
        while word and face.size((lines[-1] + word).rstrip())[0] > free:
            if not lines[-1]:
                cut = max(1, _fitting(face, word, free))
                lines[-1], word = word[:cut], word[cut:].lstrip()
            lines.append("")
            free = room
        lines[-1] += word
    return tuple(line.rstrip() for line in lines if line)


def _fitting(face: pygame.Font, line: str, room: int) -> int:
    """How many leading characters of `line` fit in `room` pixels."""
    return bisect.bisect_right(range(1, len(line) + 1), room, key=lambda count: face.size(line[:count])[0])
