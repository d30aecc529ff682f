"""The one place where players' text is cleaned."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from game.common.folders import ASSETS

NAME_LIMIT = 16
ROOM_LIMIT = 24
CHAT_LIMIT = 200

_MARKS_IN_A_ROW = 2  # enough for Vietnamese and Thai; more only climbs over other lines
_UNPRINTABLE = frozenset({"Cc", "Cf", "Cs", "Co", "Cn"})
# Fillers and selectors that draw nothing, though Unicode files them as letters, symbols or marks.
_BLANK = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffc").union(
    map(chr, [*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])
)
# An accent on a bare stroke passes for the dot of an i.
_DOTTED_STROKE = re.compile("l[\u0300\u0301\u0307]+")


def clean(text: str, limit: int = CHAT_LIMIT) -> str:
    """One visible line of at most `limit` characters; empty if nothing visible is left."""
    kept: list[str] = []
    marks = _MARKS_IN_A_ROW  # a mark needs a letter to sit on
    for character in unicodedata.normalize("NFC", text[: limit * 8]):
        category = unicodedata.category(character)
        if character.isspace():
            kept.append(" ")
            marks = _MARKS_IN_A_ROW
        elif category not in _UNPRINTABLE and character not in _BLANK:
            marks = marks + 1 if category in ("Mn", "Me") else 0
            if marks <= _MARKS_IN_A_ROW:
                kept.append(character)
    line = unicodedata.normalize("NFC", " ".join("".join(kept).split()))
    return line[:limit].rstrip()


def skeleton(name: str) -> str:
    """The same for names that a reader could take for each other.

    It is the skeleton of UTS 39, but blind to spaces, letter case and compatibility forms as well.
    """
    shapes = "".join(map(_shape, unicodedata.normalize("NFD", name)))
    return _DOTTED_STROKE.sub("l", unicodedata.normalize("NFD", "".join(shapes.split())))


@lru_cache(maxsize=4096)
def _shape(character: str) -> str:
    """Looks go before case: Greek ν is a v, though its capital is an N."""
    if not character.isascii():
        for form in (character, unicodedata.normalize("NFKD", character), character.swapcase()):
            if (latin := _prototype(form)).isascii():
                character = latin
                break
        else:
            character = _prototype(unicodedata.normalize("NFKD", character).casefold())
    # A small i goes with its capital, which passes for an l.
    return _prototype(_prototype(character).casefold()).casefold().replace("i", "l")


def _prototype(text: str) -> str:
    return unicodedata.normalize("NFD", text.translate(_confusables()))


@cache
def _confusables() -> dict[int, str]:
    table = (ASSETS / "unicode" / "confusables.txt").read_text(encoding="utf-8")
    return {
        int(source, 16): "".join([chr(int(code, 16)) for code in target.split()])
        for source, target in re.findall(r"^(\w+) ?;\t?([\w ]+)", table, re.MULTILINE)
    }


def distinct(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if it looks like one in `taken`."""
    skeletons = set(map(skeleton, taken))
    candidate, number = name, 1
    while skeleton(candidate) in skeletons:
        number += 1
        suffix = f" {number}"
        candidate = name[: NAME_LIMIT - len(suffix)].rstrip() + suffix
    return candidate
