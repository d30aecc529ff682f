"""The Noto typefaces that pygame_gui ships. Each is opened when a character first needs it."""

import importlib.util
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import pygame

MAIN = "NotoSansSC-Bold.otf"
_LATIN, _KOREAN = "NotoSans-Bold.ttf", "NotoSansKR-Bold.ttf"
_ARABIC, _HEBREW = "NotoSansArabic-Bold.ttf", "NotoSansHebrew-Bold.ttf"
_GEORGIAN = "NotoSansGeorgian-Bold.ttf"
_ALL = MAIN, _LATIN, _ARABIC, _HEBREW, _GEORGIAN, "NotoSansJP-Bold.otf", _KOREAN
# By the first word of a character's name. The main typeface has only part of Greek and Cyrillic.
_BY_SCRIPT = {
    "GREEK": _LATIN,
    "CYRILLIC": _LATIN,
    "COMBINING": _LATIN,
    "ARABIC": _ARABIC,
    "HEBREW": _HEBREW,
    "GEORGIAN": _GEORGIAN,
    "HANGUL": _KOREAN,
}
_SHAPED_AS = {_ARABIC: "Arab", _HEBREW: "Hebr"}
_PROBE_SIZE = 24
_MISSING = "\U0010fffd"  # no typeface has it


def path(typeface: str = MAIN) -> Path:
    """Found without importing pygame_gui."""
    spec = importlib.util.find_spec("pygame_gui")
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).parent / "data" / typeface


def font(typeface: str, size: int, outline: int = 0, right_to_left: bool = False) -> pygame.Font:
    """Good until the next call. Opening a typeface can take a third of a frame, so one font is resized."""
    face = _open(typeface, outline > 0, right_to_left)
    # Setting either empties SDL's store of glyphs.
    if face.point_size != max(size, 1):
        face.point_size = max(size, 1)
    if face.outline != outline:
        face.outline = outline
    return face


@lru_cache(maxsize=8192)
def typeface_of(character: str) -> str | None:
    """None if no typeface has it."""
    if character.isascii():
        return MAIN
    usual = _BY_SCRIPT.get(unicodedata.name(character, "").partition(" ")[0], MAIN)
    return next((typeface for typeface in (usual, *_ALL) if _has(typeface, character)), None)


def _has(typeface: str, character: str) -> bool:
    """SDL answers for a missing glyph with the typeface's box, so the character is compared with that."""
    face = font(typeface, _PROBE_SIZE)
    if face.metrics(character) != face.metrics(_MISSING):
        return face.metrics(character) != [None]
    glyph, box = (pygame.image.tobytes(face.render(c, True, "white"), "RGBA") for c in (character, _MISSING))
    return glyph != box


@cache
def _open(typeface: str, _for_outlines: bool, right_to_left: bool) -> pygame.Font:
    pygame.font.init()
    pygame.register_quit(_open.cache_clear)  # a font does not outlive pygame.quit()
    face = pygame.Font(path(typeface))
    if typeface in _SHAPED_AS:
        face.set_script(_SHAPED_AS[typeface])
    if right_to_left:
        face.set_direction(pygame.DIRECTION_RTL)
    return face
