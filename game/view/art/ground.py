"""Paints any rectangle of an arena's tiles: the ground, its pits, and all that stands on it.

A pixel depends only on the tiles near it, and never on the rectangle, so a patch fits without a seam.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, product

import pygame

from game.sim.arena import tiles as marks
from game.sim.arena.tiles import DEEP_WATER, PIT, PITS, Tile
from game.sim.combat.effects import EFFECTS, PICKUP_TILES
from game.view.art.shafts import SHAFT
from game.view.art.sheets import Blit, Sprite, item_piece, rasterise
from game.view.art.theme import Theme, scatter
from game.view.camera import TILT

REACH = 3  # tiles; no cliff or pool of light spreads further from its own tile
CLEARED = marks.SHRINE  # stands for a broken prop, as it is drawn as the ground round it
_MARKS_IN_A_STEP = 16
_OUTSIDE, _BORDER = " ", "="  # tiles beyond the grid
_SPRINGS = "".join(marks.SPRINGS)
_MARKERS = "".join([*marks.SPAWN_TEAMS, *PICKUP_TILES, marks.PLACES, marks.PROPS, marks.VENTS, _SPRINGS])
_UPRIGHT = {"#": "wall", "O": "prop", "~": "stall", _BORDER: "border", marks.CRATE: "crate", marks.KEG: "keg"}
_SHADOW = "#b2aed0"  # multiplies the ground
_BLOCK = f'<path d="M-46 -36 H50 L78 -20 V60 H-22 L-46 40Z" fill="{_SHADOW}"/>'
_SHADOWS = {
    "#": _BLOCK,
    _BORDER: _BLOCK,
    "O": f'<ellipse cx="16" cy="22" rx="56" ry="32" fill="{_SHADOW}"/>',
    "~": f'<rect x="-44" y="-30" width="108" height="78" rx="10" fill="{_SHADOW}"/>',
    marks.CRATE: f'<path d="M-40 -26 H42 L62 -12 V48 H-24 L-40 34Z" fill="{_SHADOW}"/>',
    marks.KEG: f'<ellipse cx="12" cy="20" rx="45" ry="25" fill="{_SHADOW}"/>',
}
# Shadows are drawn on white, so that those that overlap can be merged without growing darker.
_WHITE = '<rect x="-99" y="-99" width="300" height="300" fill="#ffffff"/>'
_SHADOW_BOX = (-50, -40, 130, 102)
_CORNERS = (0, 0), (1, 0), (1, 1), (0, 1)
_BESIDE_AND_BEHIND = (-1, 0), (1, 0), (0, -1)
_TIERS = "foothill", "slope", "ledge"  # of a mountain's side, from the lowest
Mark = tuple[Sprite, float, float]  # a sprite on the ground, at a column and row


@lru_cache(maxsize=16)
def _pad(kind: str, scale: int) -> Sprite:
    return item_piece("pad").draw(scale, EFFECTS[kind].colour)


class _Canvas:
    """The picture of a rectangle of tiles."""

    def __init__(self, area: pygame.Rect, across: int, down: int) -> None:
        self._area, self._across, self._down = area, across, down
        self.surface = pygame.Surface((area.w * across, area.h * down))

    def tiles(self, beside: int, above: int | None = None, below: int | None = None) -> list[Tile]:
        """Its own, and so many more round it."""
        area = self._area
        rows = range(area.top - (above or beside), area.bottom + (below or beside))
        return [(col, row) for row in rows for col in range(area.left - beside, area.right + beside)]

    def box(self, col: int, row: int, length: int) -> pygame.Rect:
        x, y = (col - self._area.x) * self._across, (row - self._area.y) * self._down
        return pygame.Rect(x, y, length * self._across, self._down)

    def place(self, sprite: Sprite, col: float, row: float) -> Blit:
        x, y = int(col * self._across // 1), int(row * self._down // 1)
        return sprite.at(x - self._area.x * self._across, y - self._area.y * self._down)

    def draw(self, these: Iterable[Mark]) -> Iterator[None]:
        for count, mark in enumerate(these, 1):
            self.surface.blit(*self.place(*mark))
            if not count % _MARKS_IN_A_STEP:
                yield


class Ground:
    def __init__(self, rows: tuple[str, ...], theme: Theme, scale: int, pads: bool = False) -> None:
        """With `pads`, each pickup has one, which says by its colour what will come back there.

        The rows are those that `with_shafts` gives.
        """
        self.rows = rows  # may be replaced by others of the same size
        self._theme, self._pads = theme, pads
        self._width, self._height = len(rows[0]), len(rows)
        self._across, self._down = scale, round(scale * TILT)
        self._shadows = {tile: rasterise(_WHITE + svg, _SHADOW_BOX, scale) for tile, svg in _SHADOWS.items()}

    def paint(self, area: pygame.Rect) -> Iterator[pygame.Surface | None]:
        """Yields None after each step that is short enough for a frame, and at last the picture."""
        canvas = _Canvas(area, self._across, self._down)
        canvas.surface.fill(self._theme.data("outside", "fill"))
        yield None
        near = {at: self._tile(*at) for at in canvas.tiles(REACH)}
        yield None
        if any(near[at] not in PITS for at in canvas.tiles(0)):
            surfaces = {at: self._surface_of(*at, near) for at in canvas.tiles(1)}
            yield None
            yield from canvas.draw(self._ground(canvas.tiles(0), surfaces, near))
        standing = [
            (sprite, *at) for at, tile in near.items() if tile in _UPRIGHT and (sprite := self.upright(*at))
        ]
        yield from self._light(canvas, standing, near)
        if any(near[at] in PITS for at in canvas.tiles(1)):
            for kind in PITS:
                yield from self._pits(kind, canvas, area, near)
            yield from canvas.draw(self._lips(canvas.tiles(1), near))
        yield from canvas.draw(self._fittings(canvas.tiles(1), near))
        yield from canvas.draw(self._surroundings(canvas.tiles(2, 2, REACH + 1)))
        yield from canvas.draw((sprite, col + 0.5, self.base(row)) for sprite, col, row in standing)
        yield canvas.surface

    def upright(self, col: int, row: int) -> Sprite | None:
        kind = _UPRIGHT.get(self._tile(col, row), "")
        return self._theme.pick(kind, col, row) if self._theme.variants(kind) else None

    def base(self, row: int) -> float:
        """The near border stands back, so that its top does not reach into the arena."""
        return row + (1.14 if row == self._height else 0.5)

    def _tile(self, col: int, row: int) -> str:
        width, height = self._width, self._height
        if 0 <= col < width and 0 <= row < height:
            return PIT if (mark := self.rows[row][col]) == SHAFT else mark
        # A pit at the edge runs on out of sight, so that a stage stands free.
        edge = self.rows[min(max(row, 0), height - 1)][min(max(col, 0), width - 1)]
        beyond = self._theme.beyond
        if edge in (beyond or PITS):
            return edge
        return _BORDER if -1 <= col <= width and -1 <= row <= height else beyond or _OUTSIDE

    def _is_shaft(self, col: int, row: int) -> bool:
        return 0 <= col < self._width and 0 <= row < self._height and self.rows[row][col] == SHAFT

    def _surface_of(self, col: int, row: int, near: dict[Tile, str]) -> str:
        """What the ground is made of. A marker, an obstacle or a pit takes after its neighbours."""
        tile = own = near[col, row]
        if tile in _MARKERS or tile in marks.WALLS or tile in PITS:
            around = [near[col + x, row + y] for x, y in ((1, 0), (-1, 0), (0, 1), (0, -1))]
            tile = max(".,_", key=around.count)
            # Ice changes how a dash carries, so none is painted where a fighter would not slip.
            if tile == "_" and own in _MARKERS:
                tile = "."
        if tile == "~" and not self._theme.variants("stall"):
            return "water"
        return {",": "path", "_": "ice"}.get(tile, "floor")

    def _ground(self, tiles: list[Tile], surfaces: dict[Tile, str], near: dict[Tile, str]) -> Iterator[Mark]:
        theme = self._theme
        floors = theme.variants("floor")
        for col, row in tiles:
            if near[col, row] not in _OUTSIDE + PITS:
                yield floors[(col + row) % len(floors)], col, row
        for col, row in surfaces:
            # A blotch is three tiles wide, and must not spill out of the arena.
            if 0 < col < self._width - 1 and 0 < row < self._height - 1 and scatter(col, row, 3) % 17 == 0:
                yield theme.pick("blotch", col, row), col + 0.5, row + 0.5
        for kind in ("floor", "path", "ice", "water"):
            if these := [at for at, surface in surfaces.items() if surface == kind]:
                if kind != "floor":
                    yield from self._shores(kind, surfaces)
                yield from self._details(kind, [at for at in these if near[at] not in _OUTSIDE + PITS])
            if kind == "path":
                yield theme.variants("emblem")[0], self._width / 2, self._height / 2

    def _shores(self, kind: str, surfaces: dict[Tile, str]) -> Iterator[Mark]:
        # Ice runs on under open water, so that a hole in it has no ring of land.
        counted = ("ice", "water") if kind == "ice" else (kind,)
        for col, row in surfaces:
            around = [surfaces.get((col + x, row + y)) for x, y in _CORNERS]
            if kind in around and None not in around:
                corners = "".join("1" if surface in counted else "0" for surface in around)
                yield self._theme.shore(kind, corners), col + 0.5, row + 0.5

    def _details(self, kind: str, tiles: list[Tile]) -> Iterator[Mark]:
        paved = kind == "path" and self._theme.data("path", "paved")
        for col, row in tiles:
            luck = scatter(col, row, 1)
            if paved:
                yield self._theme.pick(kind, col, row), col + 0.5, row + 0.5
            elif luck % 100 < (24 if kind == "floor" else 55):
                sprite = self._theme.pick("litter" if kind == "floor" else kind, col, row)
                yield sprite, col + 0.35 + (luck >> 8) % 31 / 100, row + 0.45 + (luck >> 14) % 21 / 100

    def _light(
        self, canvas: _Canvas, standing: list[tuple[Sprite, int, int]], near: dict[Tile, str]
    ) -> Iterator[None]:
        """The shadows and the glow of all that stands."""
        if not standing:
            return
        shade = pygame.Surface(canvas.surface.size)
        shade.fill("white")
        yield
        glows = []
        for count, (sprite, col, row) in enumerate(standing, 1):
            shadow = canvas.place(self._shadows[near[col, row]], col + 0.5, self.base(row))
            shade.blit(*shadow, special_flags=pygame.BLEND_RGB_MIN)
            if glow := self._theme.glow(sprite):
                glows.append(canvas.place(glow, col + 0.5, row + 0.5))
            if not count % (2 * _MARKS_IN_A_STEP):
                yield
        canvas.surface.blit(shade, (0, 0), special_flags=pygame.BLEND_RGB_MULT)
        canvas.surface.fblits(glows, pygame.BLEND_RGB_ADD)
        yield

    def _pits(self, kind: str, canvas: _Canvas, area: pygame.Rect, near: dict[Tile, str]) -> Iterator[None]:
        """What lies below is painted whole, and shows through the tiles of this kind."""
        holes = []
        for (row, tile), run in groupby(canvas.tiles(0), lambda at: (at[1], near[at])):
            if tile == kind:
                cols = [col for col, _ in run]
                holes.append((canvas.box(cols[0], row, len(cols)), (cols[0], row)))
        if holes:
            below = _Canvas(area, self._across, self._down)
            below.surface.fill(self._theme.data(Theme.PITS[kind], "fill"))
            yield
            yield from below.draw(self._depths(kind, below.tiles(2)))
            if self._has_sides(kind):
                yield from below.draw(self._sides(below.tiles(1), near))
            for hole, first in holes:
                if self._is_shaft(*first):
                    below.surface.fill(self._theme.data("pit", "shaft"), hole)
            yield from below.draw(self._cliffs(kind, below.tiles(1, REACH), near))
            canvas.surface.blits([(below.surface, hole, hole) for hole, _first in holes])
            yield

    def _depths(self, kind: str, tiles: list[Tile]) -> Iterator[Mark]:
        """Clouds, molten metal or whirlpools."""
        name, detail, spacing = ("chasm", "fleck", 3) if kind == PIT else ("swell", "wavelet", 2)
        for col, row in tiles if self._theme.variants(detail) else ():  # so that a small pool is not flat
            if (luck := scatter(col, row, 5)) % 3:
                yield self._theme.pick(detail, col, row), col + 0.3 + luck % 41 / 100, row + 0.6
        for col, row in tiles:
            if row % 2 == 0 and (col + row // 2) % spacing == 0:
                luck, sprite = scatter(col, row, 4), self._theme.pick(name, col, row)
                yield sprite, col + 0.2 + luck % 61 / 100, row + 0.2 + (luck >> 8) % 61 / 100

    def _has_sides(self, kind: str) -> bool:
        """Land in the sky casts no shadow on it. Only rock all round tells that from an island in the sea."""
        return kind == PIT and bool(self._theme.variants(_TIERS[0]))

    def _sides(self, tiles: list[Tile], near: dict[Tile, str]) -> Iterator[Mark]:
        """The rock that falls away behind and beside the land."""
        edge = [
            (col, row)
            for col, row in tiles
            if near[col, row] not in PITS and PIT in [near[col + x, row + y] for x, y in _BESIDE_AND_BEHIND]
        ]
        for tier, (col, row) in product(_TIERS, edge):
            yield self._theme.pick(tier, col, row), col + 0.5, row + 0.5

    def _cliffs(self, kind: str, tiles: list[Tile], near: dict[Tile, str]) -> Iterator[Mark]:
        """The faces under the far edges. One is short where a long one would fill the whole pit."""
        is_shaded = not self._has_sides(kind)
        for col, row in tiles:
            if is_shaded and near[col, row] == kind and self._tile(col - 1, row) not in PITS:
                yield self._theme.shade(kind), col, row
            if near[col, row] not in PITS and self._tile(col, row + 1) == kind:
                is_wide = all(self._tile(col, row + down) == kind for down in (2, 3, 4))
                name = "bank" if kind == DEEP_WATER else "crag" if is_wide else "cliff"
                if self._is_shaft(col, row + 1):
                    name = "shaft" if self._is_shaft(col, row + 2) else "slit"
                yield self._theme.pick(name, col, row), col + 0.5, row + 1

    def _lips(self, tiles: list[Tile], near: dict[Tile, str]) -> Iterator[Mark]:
        for col, row in tiles:
            around = [near[col + x, row + y] for x, y in _CORNERS]
            corners = "".join("1" if tile in PITS else "0" for tile in around)
            if "1" in corners and any(tile not in PITS + _BORDER for tile in around):
                yield self._theme.lip(PIT if PIT in around else DEEP_WATER, corners), col + 0.5, row + 0.5

    def _fittings(self, tiles: list[Tile], near: dict[Tile, str]) -> Iterator[Mark]:
        for col, row in tiles:
            if (tile := near[col, row]) in marks.VENTS:
                yield self._theme.pick("vent", col, row), col + 0.5, row + 0.5
            elif tile in _SPRINGS:
                yield self._theme.variants("spring")[_SPRINGS.index(tile)], col + 0.5, row + 0.5
            elif self._pads and tile in PICKUP_TILES:
                yield _pad(PICKUP_TILES[tile], self._across), col + 0.5, row + 0.5

    def _surroundings(self, tiles: list[Tile]) -> Iterator[Mark]:
        spacing = int(self._theme.data("outside", "spacing", "2"))
        for col, row in tiles:
            # Further off at the bottom, where a tree's crown would reach up into the arena.
            clear = not (-3 < col < self._width + 2 and -2 < row < self._height + 3)
            on_grid = clear and row % spacing == 0 and (col + row // spacing) % spacing == 0
            if on_grid and self._tile(col, row) not in PITS and self._tile(col, row - 1) not in PITS:
                luck, sprite = scatter(col, row, 2), self._theme.pick("outside", col, row)
                yield sprite, col + 0.2 + luck % 61 / 100, row + (luck >> 8) % 61 / 100
