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
_STAGGER = 0, 1, -1, 2, -2  # rows by which an outer one may be out of line, so that all three stay in view
_ELBOW_ROOM = 1.6  # units; no offering appears where someone stands or is going
_WORDS = 2.4, 5.5  # units to each side of an offering, and below it
_MOST_TRIED = 400  # tiles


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

    def remoteness(tile: Tile) -> float:
        """A screen is wide, and has cards at its top and bottom."""
        x, y = arena.centre(tile)
        return math.hypot(x - middle[0], 1.5 * (y - middle[1]))

    near = sorted(_plain_floor(arena), key=remoteness)[:_MOST_TRIED]
    free = {t for t in near if not any(_is_in_the_way(place, arena.centre(t)) for place in party)}
    clear = {tile for tile in free if _is_clearing(arena, tile)}
    for column, row in filter(clear.__contains__, near):
        sides = ([(column + way * _OFFERING_GAP, row + down) for down in _STAGGER] for way in (-1, 1))
        left, right = (next(filter(clear.__contains__, side), None) for side in sides)
        if left and right:
            return [left, (column, row), right]
    near = [tile for tile in near if tile in free] or near
    tiles = near[:1]
    while len(tiles) < OFFERINGS:
        tiles.append(max(near, key=lambda tile: min(_OFFERING_GAP, *(math.dist(tile, t) for t in tiles))))
    return tiles


def _is_in_the_way(fighter: Point, offering: Point) -> bool:
    """On it, or where the figure and its name would hide the words under it."""
    across, down = abs(fighter[0] - offering[0]), fighter[1] - offering[1]
    return math.hypot(across, down) <= _ELBOW_ROOM or (across < _WORDS[0] and 0 < down < _WORDS[1])


def _is_clearing(arena: Arena, middle: Tile) -> bool:
    """Whether one can stand anywhere on an offering there, and be neither burnt, thrown nor in a gate."""
    around = {(middle[0] + right, middle[1] + down) for right in (0, 1, -1) for down in (0, 1, -1)}
    is_plain = all(tile in arena.main_floor and arena.mark(tile) not in _TRAPS for tile in around)
    return is_plain and around.isdisjoint(gates(arena))


def within_walk(arena: Arena, start: Point, distance: float, dice: random.Random) -> Point:
    """A place about that far off, from which there is a straight way to `start`."""
    turns = [dice.uniform(0, math.tau) for _ in range(3)]
    ends = [(start[0] + distance * math.cos(turn), start[1] + distance * math.sin(turn)) for turn in turns]
    return max((arena.walk(*start, *end) for end in ends), key=lambda end: math.dist(start, end))


@functools.lru_cache(maxsize=8)
def _plain_floor(arena: Arena) -> list[Tile]:
    floor = sorted(arena.main_floor)
    return [tile for tile in floor if arena.mark(tile) not in _TRAPS] or floor
