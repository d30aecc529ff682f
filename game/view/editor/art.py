"""An arena in the game's own art, as the editor and the gallery show it."""

import time
from collections.abc import Callable, Iterator
from functools import lru_cache

import pygame

from game.sim.arena import tiles
from game.sim.arena.grid import Arena
from game.sim.combat.effects import EFFECTS, PICKUP_TILES
from game.view import palette
from game.view.art.ground import Ground
from game.view.art.shafts import with_shafts
from game.view.art.sheets import Sprite, compose, item_piece, sheet
from game.view.art.theme import Theme
from game.view.camera import TILT
from game.view.editor.viewport import Viewport

_PLACES = {
    "S": ("spawn", palette.STONE),
    "1": ("spawn", palette.TEAM_COLOURS[1]),
    "2": ("pointed-spawn", palette.TEAM_COLOURS[2]),
    "A": ("scroll", palette.TEAM_COLOURS[1]),
    "B": ("scroll", palette.TEAM_COLOURS[2]),
    tiles.SHRINE: ("shrine", palette.WHITE),
    tiles.GATE: ("gate", palette.WHITE),
    "*": ("flame", palette.ORANGE),  # a match tells the two vents apart by their beat
    "+": ("flame", palette.VIOLET),
}
MARKERS = "".join([*_PLACES, *PICKUP_TILES])
_JOINING = ",_~#" + tiles.PITS  # these look otherwise among their like than alone
_SAMPLE_SCALE = 40
_SCALE_STEP = 5  # the ground can be painted only at multiples of this


def paint_ground(arena: Arena, scale: int, area: pygame.Rect) -> Iterator[pygame.Surface | None]:
    """Yields None after each short step, and at last the picture of these tiles."""
    drawn = -(-scale // _SCALE_STEP) * _SCALE_STEP
    theme, jobs = _theme(arena.theme, drawn)
    for job in jobs:
        job()
        yield None
    size = area.w * scale, area.h * round(scale * TILT)
    for picture in _ground(with_shafts(arena.rows, arena.theme), theme, drawn).paint(area):
        yield pygame.transform.smoothscale(picture, size) if picture and drawn != scale else picture


def run_for(steps: Iterator[None], seconds: float) -> bool:
    """Whether there are none left."""
    deadline = time.perf_counter() + seconds
    return all(time.perf_counter() < deadline for _step in steps)


@lru_cache(maxsize=12)
def _theme(name: str, scale: int) -> tuple[Theme, Iterator[Callable[[], object]]]:
    """With whatever is left of its loading."""
    theme = Theme(name, scale)
    return theme, theme.jobs()


_ground = lru_cache(maxsize=1)(Ground)


def draw_markers(surface: pygame.Surface, arena: Arena, viewport: Viewport) -> None:
    """Spawns, pickups and the like, which are not part of the ground."""
    columns, rows = viewport.visible()
    across, down = viewport.scale, viewport.scale_y
    x, y = viewport.rect((0, 0)).center
    sprites = {mark: marker(mark, across) for mark in MARKERS if any(mark in row for row in arena.rows)}
    surface.fblits(
        [
            sprites[mark].at(x + column * across, y + row * down)
            for row in rows
            for column in columns
            if (mark := arena.rows[row][column]) in sprites
        ]
    )


@lru_cache(maxsize=128)
def marker(mark: str, scale: int) -> Sprite:
    if mark in PICKUP_TILES:
        kind = PICKUP_TILES[mark]
        pad, item = item_piece("pad").draw(scale, EFFECTS[kind].colour), item_piece(kind).draw(scale * 0.9)
        return compose([pad.at(0, 0), item.at(0, -scale // 5)])
    name, colour = _PLACES[mark]
    return icon(name, scale, colour)


@lru_cache(maxsize=64)
def icon(name: str, side: int, colour: palette.Colour = palette.WHITE) -> Sprite:
    return sheet("editor")[name].draw(side, colour)


def swatch(theme: str, mark: str, side: int) -> pygame.Surface:
    """For the palette: the tile, with room for what stands on it."""
    sample, stands = _sample(theme, mark, False), mark in tiles.STOPS_ATTACKS
    reach = round(_SAMPLE_SCALE * (1.6 if mark in tiles.WALLS else 1.2))
    square = pygame.Rect(0, 0, reach, reach).move_to(center=sample.get_rect().center)
    picture = pygame.transform.smoothscale(
        sample.subsurface(square.move(0, -stands * reach // 7)), (side, side)
    )
    if mark in MARKERS:
        picture.blit(*marker(mark, round(side * 0.9)).at(side // 2, round(side * 0.55)))
    return picture


@lru_cache(maxsize=4)
def stamps(theme: str, size: tuple[int, int]) -> dict[str, pygame.Surface]:
    """Each tile among its like. It stands in for the ground, which takes longer to paint."""
    middle = pygame.Rect(_SAMPLE_SCALE, round(_SAMPLE_SCALE * TILT), _SAMPLE_SCALE, _SAMPLE_SCALE * TILT)
    samples = {mark: _sample(theme, mark, mark in _JOINING) for mark in tiles.TILES}
    return {
        mark: pygame.transform.smoothscale(each.subsurface(middle), size) for mark, each in samples.items()
    }


def _sample(theme: str, mark: str, all_over: bool) -> pygame.Surface:
    return _painted_sample(
        theme, tiles.FLOOR if mark in MARKERS and mark not in tiles.VENTS else mark, all_over
    )


@lru_cache(maxsize=256)
def _painted_sample(theme: str, mark: str, all_over: bool) -> pygame.Surface:
    """Three tiles by three, from a corner of an arena, away from its border and from its emblem."""
    rim = tiles.FLOOR * 20  # so that a pit is a hole, as a stroke's first tiles are, and not the sky
    rows = [rim, *[((mark if all_over else tiles.FLOOR) * 18).center(20, tiles.FLOOR)] * 18, rim]
    rows[4] = rows[4][:4] + mark + rows[4][5:]
    steps = paint_ground(Arena("", theme, tuple(rows)), _SAMPLE_SCALE, pygame.Rect(3, 3, 3, 3))
    *_waits, picture = steps
    assert picture
    return picture
