"""The places of the shrine and of the scrolls' stands: those that an arena marks, or else chosen ones.

Chosen places are in the open, can be walked to, and come in pairs that are equally far from the two teams.
The choice depends on the file alone, so every copy of a world makes the same one.
"""

import functools
import math
from collections.abc import Iterable

from game.sim.arena.grid import Arena
from game.sim.arena.homes import half_turn, homes
from game.sim.arena.tiles import SHRINE, SPRINGS, STANDS, VENTS, Tile

_PLAIN = ".,_" + SHRINE + STANDS
_CHOSEN_PAIRS = 2  # of places for the shrine, besides the middle
_SHRINE_GAP, _STAND_GAP = 9, 26  # tiles; further apart than this is no better
_FROM_SPAWN = 5  # tiles between a team's spawns and its stand
_MOST_CANDIDATES = 1000  # to weigh more would hold up a tick

Distances = dict[Tile, int]


@functools.lru_cache(maxsize=16)
def stands(arena: Arena) -> tuple[Tile, Tile]:
    """Of the first team and the second. Of several marks, the first A and the last B count."""
    firsts, seconds = (arena.find(mark) for mark in STANDS)
    if firsts and seconds:
        return firsts[0], seconds[-1]
    survey = _Survey(arena)
    if seconds:
        return survey.counterpart(seconds[-1], _STAND_GAP), seconds[-1]
    first = firsts[0] if firsts else survey.first_stand()
    return first, survey.counterpart(first, _STAND_GAP)


@functools.lru_cache(maxsize=16)
def shrines(arena: Arena) -> tuple[Tile | None, list[tuple[Tile, Tile]]]:
    """The middle place, if there is an odd one out, and the others in pairs.

    A shrine has to move, so a single mark is joined by chosen places.
    """
    marked = arena.find(SHRINE)
    if len(marked) < 2:
        survey = _Survey(arena)
        middle = marked[0] if marked else survey.middle()
        return middle, survey.pairs_around(middle)

    def from_centre(tile: Tile) -> float:
        return math.hypot(*arena.centre(tile))

    odd = marked.pop(marked.index(min(marked, key=from_centre))) if len(marked) % 2 else None
    pairs = []
    while marked:
        one = marked.pop(0)
        other = min(marked, key=functools.partial(math.dist, half_turn(arena, one)))
        marked.remove(other)
        pairs.append((one, other))
    return odd, pairs


class _Survey:
    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        first, second = homes(arena)
        from_first = self._walk(first)
        self._from_teams = from_first, from_first if first == second else self._walk(second)
        floor = sorted(arena.main_floor)
        safe = [tile for tile in floor if arena.mark(tile) not in "".join(SPRINGS) + VENTS]
        candidates = [tile for tile in safe if arena.mark(tile) in _PLAIN] or safe
        if len(candidates) > _MOST_CANDIDATES:  # every second row and column, counted from the centre
            even = [tile for tile in candidates if not any(int(along) % 2 for along in arena.centre(tile))]
            candidates = even or candidates
        blank = " " * (arena.width + 4)
        rows = ["  " + "".join("." if mark in _PLAIN else " " for mark in row) for row in arena.rows]
        rows = [blank, blank, *rows, blank, blank]
        # For each candidate, up to 5 for the plain floor in the square of five tiles around it.
        self._room = {
            (x, y): sum(row.count(".", x, x + 5) for row in rows[y : y + 5]) / 5 for x, y in candidates
        }

    def middle(self) -> Tile:
        first, second = self._from_teams

        def merit(tile: Tile) -> float:
            off_centre = math.hypot(*self._arena.centre(tile))
            return 2 * self._room[tile] - off_centre - 2 * abs(first[tile] - second[tile])

        return max(self._room, key=merit)

    def pairs_around(self, middle: Tile) -> list[tuple[Tile, Tile]]:
        """Fewer if the arena has no room for them."""
        first, second = self._from_teams
        taken, pairs = [middle], []

        def merit(tile: Tile) -> float:
            gap = min(_SHRINE_GAP, *(math.dist(tile, other) for other in taken))
            from_spawns = min(first[tile], second[tile], _FROM_SPAWN)
            off_centre = math.hypot(*self._arena.centre(tile))
            return 2 * self._room[tile] + 1.5 * gap + from_spawns - 0.3 * off_centre

        for _ in range(_CHOSEN_PAIRS):
            one = max(self._room, key=merit)
            pair = one, self.counterpart(one, _SHRINE_GAP)
            if len({*taken, *pair}) == len(taken) + 2:
                taken += pair
                pairs.append(pair)
        return pairs

    def first_stand(self) -> Tile:
        """Far from the middle, and near the first team's spawns unless the second shares them."""
        own, other = self._from_teams
        from_middle = self._walk([self.middle()])

        def merit(tile: Tile) -> float:
            from_spawn = _STAND_GAP // 2 if own is other else _FROM_SPAWN
            at_home = min(other[tile] - own[tile], _STAND_GAP // 2) - abs(own[tile] - from_spawn) / 2
            return 2 * self._room[tile] + min(from_middle[tile], _STAND_GAP // 2) + at_home

        return max(self._room, key=merit)

    def counterpart(self, place: Tile, gap: int) -> Tile:
        """A place that is to each team as `place` is to the other, about `gap` or more away from it."""
        first, second = self._from_teams
        from_place, opposite = self._walk([place]), half_turn(self._arena, place)

        def merit(tile: Tile) -> tuple[bool, float]:
            unfairness = abs(first[tile] - second[place]) + abs(second[tile] - first[place])
            apart = min(from_place[tile], gap) + gap / 2 * (tile == opposite)
            return tile != place, self._room[tile] + apart - 2 * unfairness

        return max(self._room, key=merit)

    def _walk(self, sources: Iterable[Tile]) -> Distances:
        """The steps from the nearest source to each tile."""
        floor, distances = self._arena.main_floor, dict.fromkeys(sources, 0)
        front = list(distances)
        for x, y in front:
            for tile in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if tile in floor and tile not in distances:
                    distances[tile] = distances[x, y] + 1
                    front.append(tile)
        return distances
