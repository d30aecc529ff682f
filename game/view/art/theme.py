"""The pictures of one arena theme at one scale.

Pieces named `kind-0`, `kind-1` and so on are variants, picked by a tile's position. A piece named
`path`, `ice` or `water` holds only the colours from which that surface's shores are drawn, and one named
`pit` or `deep` those of a pit. What a theme lacks comes from `field`, and from tiles.svg.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar

import pygame

from game.sim.arena.tiles import DEEP_WATER, PIT
from game.view.art.sheets import UNIT, Piece, Sprite, rasterise, sheet
from game.view.camera import TILT
from game.view.palette import WHITE, Colour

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
# A pit's lip is drawn in the same cells, but its corners are tight, as a fall begins at the tile's very edge.
_BEND = "M-75 0 H-12 Q0 0 0 -12 V-75"
_LIPS = {
    "1000": _BEND,
    "1100": "M-75 0 H75",
    "1010": _BEND + " M75 0 H12 Q0 0 0 12 V75",
    "1101": "M75 0 H12 Q0 0 0 12 V75",
}
_ROCK_OF = {"cliff": "pit", "crag": "pit", "bank": "deep"}  # the piece that has each face's colour


def scatter(col: int, row: int, salt: int = 0) -> int:
    """A number that looks random, and is the same for this tile on every screen."""
    mixed = (col * 0x9E3779B1 + row * 0x85EBCA77 + salt * 0xC2B2AE3D + 1) & 0xFFFFFFFF
    return ((mixed ^ mixed >> 15) * 0x2C1B3C6D & 0xFFFFFFFF) >> 10


class Theme:
    PITS: ClassVar = {PIT: "pit", DEEP_WATER: "deep"}

    def __init__(self, name: str, scale: int) -> None:
        self.name = name
        self.beyond = ""  # the kind of pit that surrounds the arena, if any does
        self._scale = scale
        self._pieces: dict[str, Piece] = {}
        self._variants: dict[str, list[Sprite]] = {}
        self._glows: dict[pygame.Surface, Sprite] = {}
        self._shores: dict[tuple[str, str], Sprite] = {}

    def jobs(self) -> Iterator[Callable[[], object]]:
        """Short steps that load the theme. Run each before asking for the next."""
        yield partial(sheet, "tiles")
        yield partial(sheet, "themes/field")
        yield partial(sheet, f"themes/{self.name}")
        own = sheet(f"themes/{self.name}")
        replaced = {name.partition("-")[0] for name in own if "-" in name}
        for name, piece in (sheet("themes/field") | sheet("tiles")).items():
            if "-" not in name or name.partition("-")[0] not in replaced:
                self._pieces[name] = piece
        self._pieces |= own
        self.beyond = self.data("outside", "tile")
        for name, piece in self._pieces.items():
            if "-" in name:
                yield partial(self._draw_variant, name.partition("-")[0], piece)

    @property
    def ground_colour(self) -> Colour:
        floors = self.variants("floor")  # none until the theme has loaded
        red, green, blue, _ = pygame.transform.average_color(floors[0].surface) if floors else (*WHITE, 0)
        return red, green, blue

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

    def lip(self, pit: str, corners: str) -> Sprite:
        """The striped kerb that marks every deadly edge, and no other."""
        if (pit, corners) not in self._shores:
            self._shores[pit, corners] = self._draw_lip(self._pieces[self.PITS[pit]], corners)
        return self._shores[pit, corners]

    def shade(self, pit: str) -> Sprite:
        """The shadow that the land casts into the pit on its right."""
        if (pit, "") not in self._shores:
            paint = f'y="-9" height="99" fill="{self.data(self.PITS[pit], "shade")}" opacity="0.25"'
            bands = f'<rect width="22" {paint}/><rect width="36" {paint}/>'
            self._shores[pit, ""] = rasterise(bands, _CELL, self._scale)
        return self._shores[pit, ""]

    def _draw_variant(self, kind: str, piece: Piece) -> None:
        red, green, blue, _ = pygame.Color(self.data(_ROCK_OF[kind], "rock") if kind in _ROCK_OF else WHITE)
        sprite = piece.draw(self._scale, (red, green, blue))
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

    def _draw_lip(self, piece: Piece, corners: str) -> Sprite:
        turns = next(n for n in range(4) if corners[n:] + corners[:n] in _LIPS)
        outline = _LIPS[corners[turns:] + corners[:turns]]

        def line(colour: str, width: int, drop: int = 0, extra: str = "") -> str:
            place = f"translate(50 {40 + drop}) scale(1 {TILT}) rotate({90 * turns})"
            paint = f'fill="none" stroke="{colour}" stroke-width="{width}" {extra}'
            return f'<path d="{outline}" transform="{place}" {paint}/>'

        ink, light = piece.data("ink"), piece.data("light")
        lines = [line(light, width, extra='opacity="0.13"') for width in (84, 62, 42) if light]
        lines += [line(ink, 21, drop=4), line(ink, 21), line(piece.data("rim"), 14)]
        lines += [line(piece.data("stripe"), 14, extra='stroke-dasharray="50 50" stroke-linecap="butt"')]
        return rasterise("".join(lines), _CELL, self._scale)
