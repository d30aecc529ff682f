"""What is wrong with an arena's grid. Loading stops at the first problem; the editor marks them all."""

from collections.abc import Iterator
from typing import NamedTuple

from game.common.phrases import N_, Phrase
from game.sim.arena import tiles
from game.sim.arena.grid import Arena
from game.sim.arena.tile_set import TileSet
from game.sim.arena.tiles import SPAWN_TEAMS, Tile
from game.sim.combat.effects import PICKUP_TILES

MOST_PICKUPS = 64
MOST_PROPS = 128
MOST_SPRINGS = 16
_SPAWNS, _PICKUPS, _SPRINGS = "".join(SPAWN_TEAMS), "".join(PICKUP_TILES), "".join(tiles.SPRINGS)
# Each of these costs time in every tick or frame.
LIMITS = (
    (_PICKUPS, MOST_PICKUPS, N_("there are {count} pickups; the limit is {most}")),
    (tiles.PROPS, MOST_PROPS, N_("there are {count} crates and kegs; the limit is {most}")),
    (tiles.VENTS, 128, N_("there are {count} fire vents; the limit is {most}")),
    (_SPRINGS, MOST_SPRINGS, N_("there are {count} spring pads; the limit is {most}")),
    (tiles.SHRINE, 16, N_("there are {count} shrines; the limit is {most}")),
    (tiles.GATE, 16, N_("there are {count} gates; the limit is {most}")),
)
_WALLED_OFF = (
    dict.fromkeys(_SPAWNS, N_("this spawn is walled off from the spawns"))
    | dict.fromkeys(_PICKUPS, N_("this pickup is walled off from the spawns"))
    | dict.fromkeys(tiles.PLACES, N_("this place is walled off from the spawns"))
)


class Problem(NamedTuple):
    phrase: Phrase
    tiles: tuple[Tile, ...] = ()  # to mark
    fatal: bool = True  # otherwise the arena can be played, but is likely not what was meant

    @property
    def cause(self) -> str:
        return self.phrase[0].format_map(self.phrase[1])


NO_SPAWN = Problem(("there is no spawn; mark at least one tile with S, 1 or 2", {}))


def problems(arena: Arena) -> Iterator[Problem]:
    """Whatever keeps the arena from being played. Of too many tiles, those past the limit are marked."""
    for marks, most, message in LIMITS:
        if len(found := arena.find(marks)) > most:
            yield Problem((message, {"count": len(found), "most": most}), tuple(found[most:]))
    if not arena.spawns:
        yield NO_SPAWN
        return
    if not (cut_off := TileSet(arena.floor.bits & ~arena.main_floor.bits, arena.stride)):
        return
    # A pickup may lie behind crates and kegs.
    cleared = arena.with_tiles(dict.fromkeys(arena.find(tiles.PROPS), tiles.FLOOR))
    for tile in cut_off:
        mark = arena.mark(tile)
        if mark in _WALLED_OFF and not (mark in _PICKUPS and tile in cleared.main_floor):
            yield Problem((_WALLED_OFF[mark], {}), (tile,))


def warnings(arena: Arena) -> Iterator[Problem]:
    """Whatever can be played, but is likely not what was meant."""
    blue, red = arena.find("1"), arena.find("2")
    if len(blue) != len(red):
        message = N_("the teams are uneven, with {blue} blue and {red} red spawns")
        spare = blue[len(red) :] + red[len(blue) :]
        yield Problem((message, {"blue": len(blue), "red": len(red)}), tuple(spare), fatal=False)
    if spare := arena.find(tiles.STANDS[0])[1:] + arena.find(tiles.STANDS[1])[:-1]:
        message = N_("a team has only one scroll, so this one is not used")
        yield Problem((message, {}), tuple(spare), fatal=False)
    if len(pads := arena.find(_SPRINGS)) <= MOST_SPRINGS:
        working = {pad for pad, _landing in arena.launches}
        message = N_("this spring pad has no ground to throw anyone to")
        yield from (
            Problem((message, {}), (tile,), False) for tile in pads if arena.centre(tile) not in working
        )
