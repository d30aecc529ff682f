"""An arena's ground, walls and props.

Painting every tile in every frame would be too slow, so the ground is painted once into cached chunks,
those on the screen first. Walls and props are painted into them too. One that a fighter stands behind is
drawn again as a veil over that fighter, who so shows through it.
"""

from collections.abc import Iterable, Iterator
from itertools import product

import pygame

from game.sim.arena.grid import Arena
from game.sim.arena.tiles import SPAWN_TEAMS, STOPS_ATTACKS
from game.sim.combat.effects import PICKUP_TILES
from game.sim.units import Point
from game.view.art.sheets import Blit, Sprite, rasterise
from game.view.art.sprite_cache import SpriteCache
from game.view.art.theme import Theme, scatter
from game.view.camera import Camera

# Long rows copy fastest, so a chunk spans a usual arena.
CHUNK_ROWS, _WIDEST_CHUNK = 2, 48
_MARKS_IN_A_STEP = 16
_BESIDE, _BEYOND = 4, 6  # tiles outside the grid that the camera can show
SCREENS_KEPT = 3  # bounds the memory, and is enough for the whole of a built-in arena
_OUTSIDE, _BORDER = " ", "="  # tiles beyond the grid
_MARKERS = "".join([*SPAWN_TEAMS, *PICKUP_TILES])
_SHADOW = "#b2aed0"  # multiplies the ground
_SHADOWS = {
    "#": f'<path d="M-46 -36 H50 L78 -20 V60 H-22 L-46 40Z" fill="{_SHADOW}"/>',
    "O": f'<ellipse cx="16" cy="22" rx="56" ry="32" fill="{_SHADOW}"/>',
    "~": f'<rect x="-44" y="-30" width="108" height="78" rx="10" fill="{_SHADOW}"/>',
}
# Shadows are drawn on white, so that those that overlap can be merged without growing darker.
_WHITE = '<rect x="-99" y="-99" width="300" height="300" fill="#ffffff"/>'
_SHADOW_BOX = (-50, -40, 130, 102)
Tile = tuple[int, int]  # column and row
Mark = tuple[Sprite, float, float]  # a sprite on the ground, at a column and row
_OVERHANG = 0.3  # units above the middle of its tile, from which a wall can hide someone
_REACH = 3  # tiles; no tree or pool of light spreads further from its own tile


class Scenery:
    def __init__(self, arena: Arena, camera: Camera, sprites: SpriteCache) -> None:
        self.theme = Theme(arena.theme, camera.scale)
        self._rows = arena.rows
        self._width, self._height = arena.width, arena.height
        self._camera, self._sprites = camera, sprites
        self._across, self._down = camera.scale, camera.scale_y
        span = self._width + 2 * _BESIDE
        self._chunk_cols = span if span <= _WIDEST_CHUNK else -(-span // 2)
        self._loading = self.theme.jobs()
        self._chunks: dict[tuple[int, int], pygame.Surface] = {}
        self._unfinished: dict[tuple[int, int], Iterator[pygame.Surface | None]] = {}
        self._queued_for: tuple[range, range] | None = None
        self._queue: list[tuple[int, int]] = []
        self._shadows = {t: rasterise(_WHITE + svg, _SHADOW_BOX, camera.scale) for t, svg in _SHADOWS.items()}
        self._shadows[_BORDER] = self._shadows["#"]

    def is_painted(self) -> bool:
        return all(at in self._chunks for at in product(*self._in_view()))

    def load(self) -> bool:
        """Paints the ground that is in view, within the frame budget. True once it is all there."""
        for job in self._loading:
            self._sprites.make(job)
            if not self._sprites.has_time:
                return False
        return all(map(self._provide, product(*self._in_view())))

    def prepare(self) -> bool:
        """Paints ground off the screen, nearest first, and forgets what is too far. True once it is done."""
        view = cols, rows = self._in_view()
        if view != self._queued_for:
            self._queued_for = view
            middle = (cols[0] + cols[-1]) / 2, (rows[0] + rows[-1]) / 2
            reachable = product(
                range(-(-(self._width + 2 * _BESIDE) // self._chunk_cols)),
                range(-_BEYOND // CHUNK_ROWS, (self._height + _BEYOND) // CHUNK_ROWS + 1),
            )
            nearest = sorted(
                {*reachable, *product(cols, rows), *self._chunks},
                key=lambda at: max(abs(at[0] - middle[0]) / len(cols), abs(at[1] - middle[1]) / len(rows)),
            )[: SCREENS_KEPT * len(cols) * len(rows)]
            self._chunks = {at: self._chunks[at] for at in nearest if at in self._chunks}
            self._queue = [at for at in reversed(nearest) if at not in self._chunks]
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
        tiles = {
            (int(x + aside + self._width / 2), int(y + self._height / 2 + ahead))
            for x, y in places
            for aside in (-0.49, 0.49)
            for ahead in (1, 1.5)
        }
        for col, row in tiles:
            if row < self._height and (sprite := self._upright(col, row)):
                x, y = col * self._across + self._across // 2, int(self._base(row) * self._down)
                veil = self._sprites.veil(sprite, -_OVERHANG)
                yield self._base(row) - self._height / 2, [veil.at(left + x, top + y)]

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

    def _tile(self, col: int, row: int) -> str:
        if 0 <= col < self._width and 0 <= row < self._height:
            return self._rows[row][col]
        return _BORDER if -1 <= col <= self._width and -1 <= row <= self._height else _OUTSIDE

    def _surface_of(self, col: int, row: int) -> str:
        """What the ground is made of. A marker or an obstacle takes after its neighbours."""
        tile = self._tile(col, row)
        if tile in _MARKERS or tile in STOPS_ATTACKS:
            around = [self._tile(col + x, row + y) for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))]
            tile = max(".,_", key=around.count)
            # Ice changes how a dash carries, so none is painted where a fighter would not slip.
            if tile == "_" and self._tile(col, row) in _MARKERS:
                tile = "."
        if tile == "~" and not self.theme.variants("stall"):
            return "water"
        return {",": "path", "_": "ice"}.get(tile, "floor")

    def _upright(self, col: int, row: int) -> Sprite | None:
        kind = {"#": "wall", "O": "prop", "~": "stall", _BORDER: "border"}.get(self._tile(col, row), "")
        return self.theme.pick(kind, col, row) if self.theme.variants(kind) else None

    def _base(self, row: int) -> float:
        """The near border stands back, so that its top does not reach into the arena."""
        return row + (1.14 if row == self._height else 0.5)

    def _provide(self, at: tuple[int, int]) -> bool:
        while at not in self._chunks and self._sprites.has_time:
            if at not in self._unfinished:
                self._unfinished = {at: self._paint(at[0] * self._chunk_cols - _BESIDE, at[1] * CHUNK_ROWS)}
            if chunk := self._sprites.make(self._unfinished[at].__next__):
                self._chunks[at], self._unfinished = chunk, {}
        return at in self._chunks

    def _paint(self, first_col: int, first_row: int) -> Iterator[pygame.Surface | None]:
        """Yields None after each step that is short enough for a frame, and at last the chunk."""
        chunk = pygame.Surface((self._chunk_cols * self._across, CHUNK_ROWS * self._down))
        chunk.fill(self.theme.data("outside", "fill"))
        yield None

        def place(sprite: Sprite, col: float, row: float) -> Blit:
            x, y = int(col * self._across // 1), int(row * self._down // 1)
            return sprite.at(x - first_col * self._across, y - first_row * self._down)

        def tiles(margin: int) -> list[Tile]:
            cols = range(first_col - margin, first_col + self._chunk_cols + margin)
            rows = range(first_row - margin, first_row + CHUNK_ROWS + margin)
            return [(col, row) for row in rows for col in cols]

        def in_steps(marks: Iterable[Mark]) -> Iterator[None]:
            for count, mark in enumerate(marks):
                chunk.blit(*place(*mark))
                if not count % _MARKS_IN_A_STEP:
                    yield

        yield from in_steps(self._ground(tiles(0), {at: self._surface_of(*at) for at in tiles(1)}))

        shade = pygame.Surface(chunk.get_size())
        shade.fill("white")
        yield None
        standing = [(sprite, col, row) for col, row in tiles(_REACH) if (sprite := self._upright(col, row))]
        glows = []
        for sprite, col, row in standing:
            shadow = place(self._shadows[self._tile(col, row)], col + 0.5, self._base(row))
            shade.blit(*shadow, special_flags=pygame.BLEND_RGB_MIN)
            if glow := self.theme.glow(sprite):
                glows.append(place(glow, col + 0.5, row + 0.5))
        yield None
        chunk.blit(shade, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
        chunk.fblits(glows, pygame.BLEND_RGB_ADD)
        yield from in_steps(self._surroundings(tiles(_REACH + 1)))
        yield from in_steps((sprite, col + 0.5, self._base(row)) for sprite, col, row in standing)
        yield chunk

    def _ground(self, tiles: list[Tile], surfaces: dict[Tile, str]) -> Iterator[Mark]:
        floors = self.theme.variants("floor")
        for col, row in tiles:
            if self._tile(col, row) != _OUTSIDE:
                yield floors[(col + row) % len(floors)], col, row
        for col, row in surfaces:
            # A blotch is three tiles wide, and must not spill out of the arena.
            if scatter(col, row, 3) % 17 == 0 and 0 < col < self._width - 1 and 0 < row < self._height - 1:
                yield self.theme.pick("blotch", col, row), col + 0.5, row + 0.5
        for kind in ("floor", "path", "ice", "water"):
            if kind not in surfaces.values():
                continue
            if kind != "floor":
                yield from self._shores(kind, surfaces)
            yield from self._details(kind, tiles, surfaces)
            if kind in ("floor", "path") and (emblems := self.theme.variants("emblem")):
                yield emblems[0], self._width / 2, self._height / 2

    def _shores(self, kind: str, surfaces: dict[Tile, str]) -> Iterator[Mark]:
        # Ice runs on under open water, so that a hole in it has no ring of land.
        counted = ("ice", "water") if kind == "ice" else (kind,)
        for col, row in surfaces:
            around = [surfaces.get((col + x, row + y)) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]
            if kind in around and None not in around:
                corners = "".join("1" if surface in counted else "0" for surface in around)
                yield self.theme.shore(kind, corners), col + 0.5, row + 0.5

    def _details(self, kind: str, tiles: list[Tile], surfaces: dict[Tile, str]) -> Iterator[Mark]:
        paved = kind == "path" and self.theme.data("path", "paved")
        for col, row in tiles:
            if surfaces[col, row] != kind or self._tile(col, row) == _OUTSIDE:
                continue
            luck = scatter(col, row, 1)
            if paved:
                yield self.theme.pick(kind, col, row), col + 0.5, row + 0.5
            elif luck % 100 < (24 if kind == "floor" else 55):
                sprite = self.theme.pick("litter" if kind == "floor" else kind, col, row)
                yield sprite, col + 0.35 + (luck >> 8) % 31 / 100, row + 0.45 + (luck >> 14) % 21 / 100

    def _surroundings(self, tiles: list[Tile]) -> Iterator[Mark]:
        spacing = int(self.theme.data("outside", "spacing", "2"))
        for col, row in tiles:
            # Further off at the bottom, where a tree's crown would reach up into the arena.
            clear = not (-3 < col < self._width + 2 and -2 < row < self._height + 3)
            if clear and row % spacing == 0 and (col + row // spacing) % spacing == 0:
                luck, sprite = scatter(col, row, 2), self.theme.pick("outside", col, row)
                yield sprite, col + 0.2 + luck % 61 / 100, row + (luck >> 8) % 61 / 100
