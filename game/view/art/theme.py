"""The pictures of one arena theme at one scale.

Pieces named `kind-0`, `kind-1` and so on are variants, picked by a tile's position. A piece named
`path`, `ice` or `water` holds only the colours from which that surface's shores are drawn.
"""

from collections.abc import Callable, Iterator
from functools import partial

import pygame

from game.view.art.sheets import UNIT, Piece, Sprite, rasterise, sheet
from game.view.camera import TILT

_GLOW_RADIUS = 2.6  # units
_GLOW_RINGS = 32
_CELL = (0, 0, UNIT, UNIT * TILT)
# A shore is drawn in cells that are centred on the corners of tiles. These are its shapes, in a square
# from -50 to 50, by which of the four tiles (clockwise from the upper left) belong to the surface.
# They run on outside the square, so that only the shore itself is stroked.
_CORNER = "M-90 0 H-48 Q0 0 0 -48 V-90 H-90Z"
_SHORES = {
    "1000": _CORNER,
    "1100": "M-90 0 H90 V-90 H-90Z",
    "1010": _CORNER + " M90 0 H48 Q0 0 0 48 V90 H90Z",
    "1101": "M-90 -90 H90 V0 H48 Q0 0 0 48 V90 H-90Z",
    "1111": "M-90 -90 H90 V90 H-90Z",
}


def scatter(col: int, row: int, salt: int = 0) -> int:
    """A number that looks random, and is the same for this tile on every screen."""
    mixed = (col * 0x9E3779B1 + row * 0x85EBCA77 + salt * 0xC2B2AE3D + 1) & 0xFFFFFFFF
    return ((mixed ^ mixed >> 15) * 0x2C1B3C6D & 0xFFFFFFFF) >> 10


class Theme:
    def __init__(self, name: str, scale: int) -> None:
        self.name = name
        self._scale = scale
        self._pieces: dict[str, Piece] = {}
        self._variants: dict[str, list[Sprite]] = {}
        self._glows: dict[pygame.Surface, Sprite] = {}
        self._shores: dict[tuple[str, str], Sprite] = {}

    def jobs(self) -> Iterator[Callable[[], object]]:
        """Short steps that load the theme. Run each before asking for the next."""
        yield partial(sheet, "themes/field")
        yield partial(sheet, f"themes/{self.name}")
        own = sheet(f"themes/{self.name}")
        replaced = {name.partition("-")[0] for name in own if "-" in name}
        for name, piece in sheet("themes/field").items():
            if "-" not in name or name.partition("-")[0] not in replaced:
                self._pieces[name] = piece
        self._pieces |= own
        for name, piece in self._pieces.items():
            if "-" in name:
                yield partial(self._draw_variant, name.partition("-")[0], piece)

    def variants(self, kind: str) -> list[Sprite]:
        return self._variants.get(kind, [])

    def pick(self, kind: str, col: int, row: int) -> Sprite:
        variants = self._variants[kind]
        return variants[scatter(col, row) % len(variants)]

    def data(self, piece: str, name: str, default: str = "") -> str:
        return self._pieces[piece].data(name, default)

    def glow(self, sprite: Sprite) -> Sprite | None:
        """The light that an upright piece casts on the ground."""
        return self._glows.get(sprite.surface)

    def shore(self, kind: str, corners: str) -> Sprite:
        if (kind, corners) not in self._shores:
            self._shores[kind, corners] = self._draw_shore(self._pieces[kind], corners)
        return self._shores[kind, corners]

    def _draw_variant(self, kind: str, piece: Piece) -> None:
        sprite = piece.draw(self._scale)
        if kind == "mote":  # the rest are painted once into the ground
            sprite = sprite.packed()
        self._variants.setdefault(kind, []).append(sprite)
        if colour := piece.data("glow"):
            self._glows[sprite.surface] = self._draw_glow(pygame.Color(colour))

    def _draw_glow(self, colour: pygame.Color) -> Sprite:
        small = pygame.Surface((2 * _GLOW_RINGS, 2 * _GLOW_RINGS))
        for ring in range(_GLOW_RINGS):
            brightness = (ring / _GLOW_RINGS) ** 1.7
            tone = pygame.Color("black").lerp(colour, brightness)
            pygame.draw.circle(small, tone, (_GLOW_RINGS, _GLOW_RINGS), _GLOW_RINGS - ring)
        across, down = round(_GLOW_RADIUS * self._scale), round(_GLOW_RADIUS * self._scale * TILT)
        return Sprite(pygame.transform.smoothscale(small, (2 * across, 2 * down)), -across, -down)

    def _draw_shore(self, piece: Piece, corners: str) -> Sprite:
        turns = next(n for n in range(4) if corners[n:] + corners[:n] in _SHORES)
        outline = _SHORES[corners[turns:] + corners[:turns]]

        def shape(paint: str, drop: str = "0") -> str:
            place = f"translate(50 40) translate(0 {drop}) scale(1 {TILT}) rotate({90 * turns})"
            return f'<path d="{outline}" transform="{place}" {paint}/>'

        # The surface lies lower than the land, so its far bank shows.
        sunken = shape(f'fill="{piece.data("bank")}"') + shape(
            f'fill="{piece.data("fill")}" stroke="{piece.data("edge")}" stroke-width="8"', piece.data("depth")
        )
        surface = rasterise(sunken, _CELL, self._scale).surface
        stencil = rasterise(shape('fill="#ffffff"'), _CELL, self._scale).surface
        surface.blit(stencil, (0, 0), special_flags=pygame.BLEND_RGBA_MIN)
        rim = piece.data("rim")
        cell = rasterise(shape(f'fill="{rim}" stroke="{rim}" stroke-width="15"'), _CELL, self._scale)
        cell.surface.blit(surface, (0, 0))
        return cell
