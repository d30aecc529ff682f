"""The one place where players' text is cleaned."""

import unicodedata
from collections.abc import Iterable

NAME_LIMIT = 16
ROOM_LIMIT = 24
CHAT_LIMIT = 200

_MARKS_IN_A_ROW = 2  # enough for Vietnamese and Thai; more only climbs over other lines
_UNPRINTABLE = frozenset({"Cc", "Cf", "Cs", "Co", "Cn"})
# Fillers and selectors that draw nothing, though Unicode files them as letters, symbols or marks.
_BLANK = frozenset("\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufffc").union(
    map(chr, [*range(0x180B, 0x1810), *range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0)])
)
# Cyrillic and Greek letters, and digits, that pass for Latin ones.
_TWINS = str.maketrans("авеікмнорстухѕјԁαβεζηικμνορτυχi1|0", "abelkmhopctyxsjdabezhlkmnoptyxlllo")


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
    """The same for names that a reader could take for each other."""
    letters = unicodedata.normalize("NFKD", name).casefold()
    plain = "".join(c for c in letters if not c.isspace() and not unicodedata.combining(c))
    return plain.translate(_TWINS).replace("rn", "m")


def distinct(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if it looks like one in `taken`."""
    skeletons = set(map(skeleton, taken))
    candidate, number = name, 1
    while skeleton(candidate) in skeletons:
        number += 1
        suffix = f" {number}"
        candidate = name[: NAME_LIMIT - len(suffix)].rstrip() + suffix
    return candidate
