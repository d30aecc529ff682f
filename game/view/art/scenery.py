"""An arena's ground, walls and props.

Painting every tile in every frame would be too slow, so the ground is painted once into cached chunks,
those on the screen first. Walls and props are painted into them too. One that a fighter stands behind is
drawn again as a veil over that fighter, who so shows through it.

When tiles change, only the columns of the chunks near them are painted again, within the frame budget.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import count, product

import pygame

from game.sim.arena.grid import Arena
from game.sim.arena.tiles import FLOOR, PITS, PROPS
from game.sim.units import Point
from game.view.art.ground import CLEARED, REACH, Ground
from game.view.art.shafts import with_shafts
from game.view.art.sheets import Blit, Sprite
from game.view.art.sprite_cache import SpriteCache
from game.view.art.theme import Theme
from game.view.camera import Camera

# Long rows copy fastest, so a chunk spans a usual arena.
CHUNK_ROWS, _WIDEST_CHUNK = 2, 48
_BESIDE = 4  # tiles beside the grid that the camera can show
SCREENS_KEPT = 3  # bounds the memory, and is enough for the whole of a built-in arena
_OVERHANG = 0.3  # units above the middle of its tile, from which a wall can hide someone
_LOOSE = PROPS + CLEARED
_FAR = 1000  # tiles; further than any screen shows

Chunk = tuple[int, int]  # its column and row among the chunks


class Scenery:
    def __init__(self, arena: Arena, camera: Camera, sprites: SpriteCache, pads: bool = False) -> None:
        self.theme = Theme(arena.theme, camera.scale)
        self._ground = Ground(with_shafts(arena.rows, arena.theme), self.theme, camera.scale, pads)
        self._followed = arena
        self._width, self._height = arena.width, arena.height
        self._camera, self._sprites = camera, sprites
        self._across, self._down = camera.scale, camera.scale_y
        span = self._width + 2 * _BESIDE
        self._chunk_cols = span if span <= _WIDEST_CHUNK else -(-span // 2)
        self._loading = self.theme.jobs()
        self._chunks: dict[Chunk, pygame.Surface] = {}
        self._stale: dict[Chunk, set[int]] = {}  # the columns of tiles that are out of date
        self._unfinished: dict[Chunk, Iterator[bool]] = {}
        self._queued_for: tuple[range, range] | None = None
        self._queue: list[Chunk] = []
        self._veils: dict[tuple[int, int, int], list[tuple[float, Sprite]]] = {}  # see `_find_veils`

    def follow(self, arena: Arena) -> None:
        """Shows what has broken or crumbled in a match on this arena."""
        if arena is not self._followed:
            self._followed, rows = arena, list(arena.rows)
            for (col, row), mark in arena.changed.items():
                if mark == FLOOR and arena.base.rows[row][col] in PROPS:
                    rows[row] = rows[row][:col] + CLEARED + rows[row][col + 1 :]
            self.show(tuple(rows))

    def show(self, rows: tuple[str, ...]) -> None:
        """Changes to other tiles, of the same width and height. `load` then paints what differs."""
        rows = with_shafts(rows, self.theme.name)
        spoilt = [
            self._spoilt_by(col, row, old, new)
            for row, (before, after) in enumerate(zip(self._ground.rows, rows, strict=True))
            if before != after
            for col, (old, new) in enumerate(zip(before, after, strict=True))
            if old != new
        ]
        self._ground.rows = rows
        self._veils.clear()
        for at in {*self._chunks, *self._unfinished} if spoilt else ():
            area = self._area(at)
            if touching := area.collideobjectsall(spoilt):
                if at in self._chunks:  # a new chunk is finished first, or constant change would starve it
                    self._unfinished.pop(at, None)
                self._queued_for = None
                stale = self._stale.setdefault(at, set())
                for left, right in {(box.left, box.right) for box in touching}:
                    stale.update(range(max(left, area.left), min(right, area.right)))

    def is_painted(self) -> bool:
        """Whether the view has no gap. Changed tiles may still have their old picture."""
        return all(at in self._chunks for at in product(*self._in_view()))

    def is_stale(self) -> bool:
        """Whether any tile in view still has its old picture."""
        return bool(self._stale) and not self._stale.keys().isdisjoint(product(*self._in_view()))

    def load(self) -> bool:
        """Paints the ground that is in view, within the frame budget. True once it is all there."""
        for job in self._loading:
            self._sprites.make(job)
            if not self._sprites.has_time:
                return False
        gaps_first = sorted(product(*self._in_view()), key=self._chunks.__contains__)
        return all(map(self._provide, gaps_first))

    def prepare(self) -> bool:
        """Paints ground off the screen, nearest first, and forgets what is too far. True once it is done."""
        view = cols, rows = self._in_view()
        if view != self._queued_for:
            self._queued_for = view
            middle = (cols[0] + cols[-1]) / 2, (rows[0] + rows[-1]) / 2
            north, south = map(math.ceil, self._camera.beyond_edges())
            reachable = product(
                range(-(-(self._width + 2 * _BESIDE) // self._chunk_cols)),
                range(-north // CHUNK_ROWS, (self._height + south) // CHUNK_ROWS + 1),
            )
            nearest = sorted(
                {*reachable, *product(cols, rows), *self._chunks},
                key=lambda at: max(abs(at[0] - middle[0]) / len(cols), abs(at[1] - middle[1]) / len(rows)),
            )[: SCREENS_KEPT * len(cols) * len(rows)]
            self._chunks = {at: self._chunks[at] for at in nearest if at in self._chunks}
            self._unfinished = {at: steps for at, steps in self._unfinished.items() if at in nearest}
            self._stale = {at: stale for at, stale in self._stale.items() if at in nearest}
            self._queue = [at for at in reversed(nearest) if not self._is_fresh(at)]
            self._queue.sort(key=lambda at: at not in self._chunks)  # a gap is worse than an old picture
        while self._queue and self._provide(self._queue[-1]):
            self._queue.pop()
        return not self._queue

    def draw_ground(self, surface: pygame.Surface) -> None:
        left, top = self._corner()
        across, down = self._chunk_cols * self._across, CHUNK_ROWS * self._down
        blits = []
        cols, rows = self._in_view()
        for row, col in product(rows, cols):  # in the order of the screen's memory
            corner = left - _BESIDE * self._across + col * across, top + row * down
            if chunk := self._chunks.get((col, row)):
                blits.append((chunk, corner))
            else:
                surface.fill(self.theme.data("outside", "fill"), (corner, (across, down)))
        surface.fblits(blits)

    def veils(self, places: Iterable[Point]) -> Iterator[tuple[float, list[Blit]]]:
        """For the walls and props that stand in front of these places, each with its world y."""
        left, top = self._corner()
        across, down = self._width / 2, self._height / 2
        spots = {(int(x + across - 0.49), int(x + across + 0.49), int(2 * (y + down))) for x, y in places}
        for spot in spots.difference(self._veils):
            self._veils[spot] = self._find_veils(*spot)
        for depth, (picture, x, y) in {veil for spot in spots for veil in self._veils[spot]}:
            yield depth, [(picture, (left + x, top + y))]

    def _find_veils(self, west: int, east: int, half_row: int) -> list[tuple[float, Sprite]]:
        """For a fighter who spans these columns. Each is placed from the first tile's corner."""
        veils = []
        for col, row in product({west, east}, {(half_row + 2) // 2, (half_row + 3) // 2}):
            if row < self._height and (sprite := self._ground.upright(col, row)):
                base, veil = self._ground.base(row), self._sprites.veil(sprite, -_OVERHANG)
                x, y = col * self._across + self._across // 2, int(base * self._down)
                veils.append((base - self._height / 2, veil.moved(x, y)))
        return veils

    def _corner(self) -> tuple[int, int]:
        """Where the first tile's upper left corner is on the screen."""
        width, height = self._width * self._across, self._height * self._down
        return self._camera.left - width // 2, self._camera.top - height // 2

    def _in_view(self) -> tuple[range, range]:
        left, top = self._corner()
        width, height = self._camera.size
        across, down = self._chunk_cols * self._across, CHUNK_ROWS * self._down
        left -= _BESIDE * self._across
        cols = range(-left // across, (width - 1 - left) // across + 1)
        return cols, range(-top // down, (height - 1 - top) // down + 1)

    def _area(self, at: Chunk) -> pygame.Rect:
        return pygame.Rect(
            at[0] * self._chunk_cols - _BESIDE, at[1] * CHUNK_ROWS, self._chunk_cols, CHUNK_ROWS
        )

    def _spoilt_by(self, col: int, row: int, old: str, new: str) -> pygame.Rect:
        """The tiles whose picture depends on this one."""
        if old in _LOOSE and new in _LOOSE:
            return pygame.Rect(col - 1, row - 1, 3, 3)
        area = pygame.Rect(col, row, 1, 1)
        if old in PITS or new in PITS:  # one at the edge runs on outside
            out_x = _FAR * ((col == self._width - 1) - (col == 0))
            out_y = _FAR * ((row == self._height - 1) - (row == 0))
            if out_x or out_y:
                area = area.union(area.move(out_x, out_y)).inflate(2, 2)
        return area.inflate(2 * REACH, 2 * REACH)

    def _is_fresh(self, at: Chunk) -> bool:
        return at in self._chunks and at not in self._stale

    def _provide(self, at: Chunk) -> bool:
        while not self._is_fresh(at) and self._sprites.has_time:
            if at not in self._unfinished:
                self._unfinished[at] = self._paint(at)
            if self._sprites.make(self._unfinished[at].__next__):
                del self._unfinished[at]
        return self._is_fresh(at)

    def _paint(self, at: Chunk) -> Iterator[bool]:
        """Paints a missing chunk, or the first run of a chunk's stale columns. Yields True when done."""
        area = whole = self._area(at)
        if stale := self._stale.get(at) if at in self._chunks else None:
            first = min(stale)
            length = next(n for n in count(1) if first + n not in stale)
            area = pygame.Rect(first, whole.y, length, whole.h)
        for picture in self._ground.paint(area):
            if picture and stale:
                self._chunks[at].blit(picture, ((area.x - whole.x) * self._across, 0))
                stale.difference_update(range(area.left, area.right))
                if not stale:
                    del self._stale[at]
            elif picture:
                self._chunks[at] = picture
            yield picture is not None
