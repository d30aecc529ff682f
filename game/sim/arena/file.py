"""Reads and checks an arena's text: `key: value` lines, then a grid of tiles."""

import functools
import re

from game.common.files import FileError, read_version, suggest
from game.common.text import ROOM_LIMIT, clean
from game.common.typed import plain
from game.sim.arena import tiles
from game.sim.arena.grid import NEWER_THEMES, Arena
from game.sim.arena.tiles import SPAWN_TEAMS, TILES, Tile
from game.sim.combat.effects import PICKUP_TILES

LONGEST_TEXT = 16_000
SMALLEST, LARGEST = 8, 64  # tiles along a side
MOST_PICKUPS = 64
THEMES = ("field", "temple", "bamboo", "market", "lake", *NEWER_THEMES)
MOST_PROPS = 128
# Each of these costs time in every tick or frame.
LIMITS = {
    "pickups": ("".join(PICKUP_TILES), MOST_PICKUPS),
    "crates and kegs": (tiles.PROPS, MOST_PROPS),
    "fire vents": (tiles.VENTS, 128),
    "spring pads": ("".join(tiles.SPRINGS), 16),
    "shrines": (tiles.SHRINE, 16),
    "gates": (tiles.GATE, 16),
}
_KEYS = ("version", "name", "theme")
_HEADER = re.compile(r"([^:：=＝]*)([:：=＝])(.*)")


@functools.lru_cache(maxsize=16)
def parse_arena(text: str, source: str = "the arena") -> Arena:
    header: dict[str, str] = {}
    rows: list[str] = []
    places: list[tuple[int, int]] = []  # the line of each row, and how far it is indented
    for number, written in enumerate(text.split("\n"), 1):
        line = written.strip()
        parts = _HEADER.match(line)
        if parts and rows and (key := plain(parts[1]).strip().lower()) in _KEYS:
            raise FileError(source, f"{key} must come before the grid", number)
        if parts and not rows:
            key, value = _read_header(parts, source, number)
            if header.setdefault(key, value) != value:
                raise FileError(source, f"{key} is given twice", number)
        elif line := plain(line).strip():
            places.append((number, len(written) - len(written.lstrip())))
            rows.append(_read_row(line, rows, source, *places[-1]))
    if len(rows) < SMALLEST:
        raise FileError(source, f"the grid has {len(rows)} rows, but needs at least {SMALLEST}")
    arena = Arena(header.get("name") or "Custom", header.get("theme", "temple"), tuple(rows))
    for what, (marks, most) in LIMITS.items():
        if (count := len(arena.find(marks))) > most:
            raise FileError(source, f"there are {count} {what}; the limit is {most}")
    if not arena.spawns:
        raise FileError(source, "there is no spawn; mark at least one tile with S, 1 or 2")
    if (tile := _cut_off(arena)) is not None:
        column, row = tile
        mark = arena.mark(tile)
        what = "spawn" if mark in SPAWN_TEAMS else "pickup" if mark in PICKUP_TILES else "place"
        number, indent = places[row]
        raise FileError(source, f"this {what} is walled off from the spawns", number, indent + column + 1)
    return arena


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


def _read_row(line: str, above: list[str], source: str, number: int, indent: int) -> str:
    if key := next((key for key in _KEYS if line.lower().startswith(key)), None):
        raise FileError(source, f"{key} needs a colon after it", number)
    for column, mark in enumerate(line, indent + 1):
        if mark not in TILES + TILES.lower():
            raise FileError(source, f"{mark!r} is no tile; the tiles are {' '.join(TILES)}", number, column)
    if len(above) == LARGEST:
        raise FileError(source, f"the grid has more than the limit of {LARGEST} rows", number)
    if above and len(line) != len(above[0]):
        raise FileError(source, f"this row has {len(line)} tiles, but the first has {len(above[0])}", number)
    if not SMALLEST <= len(line) <= LARGEST:
        raise FileError(source, f"a row must have {SMALLEST} to {LARGEST} tiles, not {len(line)}", number)
    return line.upper()


def _cut_off(arena: Arena) -> Tile | None:
    """A marked tile that cannot be reached from the spawns. A pickup may lie behind crates and kegs."""
    cleared = arena.with_tiles(dict.fromkeys(arena.find(tiles.PROPS), tiles.FLOOR))
    for tile in arena.find("".join([*SPAWN_TEAMS, *PICKUP_TILES]) + tiles.PLACES):
        if tile not in (cleared if arena.mark(tile) in PICKUP_TILES else arena).main_floor:
            return tile
    return None
