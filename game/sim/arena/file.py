"""Reads an arena's text: `key: value` lines, then a grid of tiles."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from game.common.files import FileError, read_version, suggest
from game.common.text import ROOM_LIMIT, clean
from game.common.typed import plain
from game.sim.arena.grid import NEWER_THEMES, Arena
from game.sim.arena.problems import problems
from game.sim.arena.tiles import NEWER_TILES, TILES

LONGEST_TEXT = 16_000
SMALLEST, LARGEST = 8, 64  # tiles along a side
THEMES = ("field", "temple", "bamboo", "market", "lake", *NEWER_THEMES)
UNKNOWN = "?"  # stands in the grid for whatever is no tile
_KEYS = ("version", "name", "theme")
_HEADER = re.compile(r"([^:：=＝]*)([:：=＝])(.*)")
# A Chinese input method types these for the keys of tiles, and types the first two as pairs.
_TYPED = {"……": "^", "——": "_", "《": "<", "》": ">", "〈": "<", "〉": ">", "×": "*", "〜": "~", "ˆ": "^"}
_MARKS = {mark.lower(): mark for mark in TILES} | {mark: mark for mark in TILES} | _TYPED
_KEYSTROKE = re.compile("……|——|.", re.DOTALL)
# What most often lies behind a wrong row that has one of these.
_HINTS = {
    "…": "a word processor may have turned ... into …",
    "\t": "take out the tabs that a spreadsheet puts between cells",
    " ": "a row has no spaces and no comment, and floor is a full stop",
}


@dataclass
class Reading:
    """As much as can be made of a text, which is all of it if there are no `mistakes`."""

    header: dict[str, str] = field(default_factory=dict)
    rows: list[str] = field(default_factory=list)
    lines: list[tuple[int, str]] = field(default_factory=list)  # of each row: its number, and as written
    mistakes: list[FileError] = field(default_factory=list)


@functools.lru_cache(maxsize=16)
def parse_arena(text: str, source: str = "the arena") -> Arena:
    """Raises FileError for the first thing that is wrong."""
    reading = read_arena(text, source)
    if reading.mistakes:
        raise reading.mistakes[0]
    header = reading.header
    arena = Arena(header.get("name") or "Custom", header.get("theme", "temple"), tuple(reading.rows))
    for problem in problems(arena):
        if not problem.tiles:
            raise FileError(source, problem.cause)
        column, row = problem.tiles[0]
        number, written = reading.lines[row]
        raise FileError(source, problem.cause, number, _keystrokes(written)[column][0])
    return arena


def read_arena(text: str, source: str) -> Reading:
    """Goes on past a mistake, so that the editor can open the file. Its rows may differ in length."""
    reading = Reading()
    for number, written in enumerate(text.split("\n"), 1):
        parts = _HEADER.match(written.strip())
        try:
            if parts and (not reading.rows or plain(parts[1]).strip().lower() in _KEYS):
                _add_header(reading, parts, source, number)
            elif plain(written).strip():
                _add_row(reading, written, source, number)
        except FileError as mistake:
            reading.mistakes.append(mistake)
    if (count := len(reading.rows)) < SMALLEST:
        cause = f"the grid has {count} rows, but needs at least {SMALLEST}"
        reading.mistakes.append(FileError(source, cause))
    if reading.header.get("version") == "1":
        reading.mistakes += islice(_too_new(reading, source), 1)
    return reading


def _too_new(reading: Reading, source: str) -> Iterator[FileError]:
    """In a file that says it is version 1, a newer tile may be a slip of the finger."""
    advice = 'came with version 2; if you mean it, write "version: 2"'
    if (theme := reading.header.get("theme")) in NEWER_THEMES:
        yield FileError(source, f"the theme {theme!r} {advice}")
    for number, written in reading.lines:
        for column, typed in _keystrokes(written):
            if _MARKS.get(typed, UNKNOWN) in NEWER_TILES:
                yield FileError(source, f"the tile {typed!r} {advice}", number, column)


def _add_header(reading: Reading, parts: re.Match[str], source: str, number: int) -> None:
    key, value = _read_header(parts, source, number)
    if reading.header.setdefault(key, value) != value:
        raise FileError(source, f"{key} is given twice", number)
    if reading.rows:
        raise FileError(source, f"{key} must come before the grid", number)


def _read_header(parts: re.Match[str], source: str, number: int) -> tuple[str, str]:
    key, sign, value = plain(parts[1]).strip(), plain(parts[2]), parts[3].strip()
    match key.lower():
        case "version":
            try:
                return "version", str(read_version(value, newest=2))
            except ValueError as error:
                raise FileError(source, str(error), number) from None
        case "theme":
            if (theme := plain(value).strip(" \"'").lower()) not in THEMES:
                raise FileError(source, f"unknown theme {value[:20]!r}; {suggest(theme, THEMES)}", number)
            return "theme", theme
        case "name":
            quoted = sign == "=" and re.fullmatch(r"([\"']).*\1", plain(value))  # as in a rule set
            return "name", clean(value[1:-1] if quoted else value, ROOM_LIMIT)
    raise FileError(source, f"unknown key {key[:20]!r}; {suggest(key, _KEYS)}", number)


def _add_row(reading: Reading, written: str, source: str, number: int) -> None:
    """A wrong row is added as well, before its first mistake is raised."""
    if key := next((key for key in _KEYS if plain(written).strip().lower().startswith(key)), None):
        raise FileError(source, f"{key} needs a colon after it", number)
    keystrokes, rows = _keystrokes(written), reading.rows
    rows.append(row := "".join([_MARKS.get(typed, UNKNOWN) for _column, typed in keystrokes]))
    reading.lines.append((number, written))
    hint = next((f"; {hint}" for sign, hint in _HINTS.items() if sign in plain(written).strip()), "")
    if UNKNOWN in row:
        column, typed = keystrokes[row.index(UNKNOWN)]
        hint = hint or f"; the tiles are {' '.join(TILES)}"
        raise FileError(source, f"{typed!r} is no tile{hint}", number, column)
    if len(rows) == LARGEST + 1:
        raise FileError(source, f"the grid has more than the limit of {LARGEST} rows", number)
    if len(row) != len(rows[0]):
        cause = f"this row has {len(row)} tiles, but the first has {len(rows[0])}"
        raise FileError(source, cause + hint, number)
    if not SMALLEST <= len(row) <= LARGEST:
        raise FileError(
            source, f"a row must have {SMALLEST} to {LARGEST} tiles, not {len(row)}{hint}", number
        )


def _keystrokes(written: str) -> list[tuple[int, str]]:
    """What was typed for each tile of a row, and in which column of its line."""
    line = plain(written).rstrip()
    indent = len(line) - len(line.lstrip())
    return [(typed.start() + 1, typed[0]) for typed in _KEYSTROKE.finditer(line, indent)]
