"""Where things happen in waves, on any legal arena."""

import functools
import math
import random
from collections.abc import Sequence

from game.sim.arena.grid import Arena
from game.sim.arena.tiles import GATE, SPRINGS, VENTS, Tile
from game.sim.modes.waves.progress import OFFERINGS
from game.sim.units import Point

_TRAPS = VENTS + "".join(SPRINGS)
_CHOSEN_GATES = 6
_OFFERING_GAP = 5  # tiles, which leaves room for what each says
_ELBOW_ROOM = 1.6  # units; no offering appears where someone stands or is going
_MOST_TRIED = 600  # tiles


@functools.lru_cache(maxsize=8)
def gates(arena: Arena) -> list[Tile]:
    """The arena's own, or else the places that are furthest from its middle and from each other."""
    if marked := arena.find(GATE):
        return marked
    remoteness = {tile: math.hypot(*arena.centre(tile)) for tile in _plain_floor(arena)}
    chosen: list[Tile] = []
    while remoteness and len(chosen) < _CHOSEN_GATES:
        chosen.append(gate := max(remoteness, key=remoteness.__getitem__))
        remoteness = {
            tile: min(far, math.dist(tile, gate)) for tile, far in remoteness.items() if tile != gate
        }
    return chosen


@functools.lru_cache(maxsize=64)
def resting_place(arena: Arena, fell_at: Point) -> Point:
    """Where a fallen fighter waits for help. One who fell into a pit, or past one, is at its edge."""
    if arena.tile_at(*fell_at) in arena.main_floor and arena.has_room_at(*fell_at):
        return fell_at
    return min(map(arena.centre, _plain_floor(arena)), key=lambda place: math.dist(place, fell_at))


def offering_tiles(arena: Arena, party: Sequence[Point]) -> list[Tile]:
    """In a row near the party, or in a cramped arena as far apart as the floor nearby allows."""
    middle = sum(x for x, _ in party) / len(party), sum(y for _, y in party) / len(party)
    floor = _plain_floor(arena)
    nearest = sorted(floor, key=lambda tile: math.dist(arena.centre(tile), (middle[0], middle[1] - 2)))
    near = nearest[:_MOST_TRIED]
    free = {t for t in near if all(math.dist(arena.centre(t), place) > _ELBOW_ROOM for place in party)}
    for column, row in near:
        tiles = [(column + step * _OFFERING_GAP, row) for step in (-1, 0, 1)]
        if free.issuperset(tiles) and all(_is_clearing(arena, tile) for tile in tiles):
            return tiles
    near = [tile for tile in near if tile in free] or near
    tiles = near[:1]
    while len(tiles) < OFFERINGS:
        tiles.append(max(near, key=lambda tile: min(_OFFERING_GAP, *(math.dist(tile, t) for t in tiles))))
    return tiles


def _is_clearing(arena: Arena, middle: Tile) -> bool:
    """Whether one can stand anywhere on an offering there, and be neither burnt nor thrown."""
    around = ((middle[0] + right, middle[1] + down) for right in (0, 1, -1) for down in (0, 1, -1))
    return all(tile in arena.main_floor and arena.mark(tile) not in _TRAPS for tile in around)


def within_walk(arena: Arena, start: Point, distance: float, dice: random.Random) -> Point:
    """A place about that far off, from which there is a straight way to `start`."""
    turns = [dice.uniform(0, math.tau) for _ in range(3)]
    ends = [(start[0] + distance * math.cos(turn), start[1] + distance * math.sin(turn)) for turn in turns]
    return max((arena.walk(*start, *end) for end in ends), key=lambda end: math.dist(start, end))


@functools.lru_cache(maxsize=8)
def _plain_floor(arena: Arena) -> list[Tile]:
    floor = sorted(arena.main_floor)
    return [tile for tile in floor if arena.mark(tile) not in _TRAPS] or floor
