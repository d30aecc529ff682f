"""Reads the SVG files in assets/art and turns their pieces into pixels.

A sheet holds one top-level group for each piece, drawn around its own origin at 100 to a world unit.
`data-box` gives a piece's bounds where the sheet's viewBox does not. `$main`, `$lit` and `$shade`
stand for a colour that is chosen when the piece is drawn.
"""

import io
import math
import sys
from dataclasses import dataclass, replace
from functools import cache
from string import Template
from typing import NamedTuple
from xml.etree import ElementTree

import pygame

from game.common.folders import ASSETS
from game.sim.combat.effects import EFFECTS
from game.view.palette import INK, WHITE, Colour, lit, shaded
from game.view.plates import unpacked

UNIT = 100
# Blending is the slow part of drawing, so a pixel that is nearly clear or nearly solid is made wholly so.
_SNAPPED = bytes(0 if alpha < 32 else 255 if alpha > 216 else alpha for alpha in range(256))
_ALPHA_MASK = int.from_bytes(b"\0\0\0\xff", sys.byteorder)  # in the last byte of a pixel
Blit = tuple[pygame.Surface, tuple[int, int]]
# Sprites about one point, from the back to the front. Plain tuples are quicker to make.
Figure = list[tuple[pygame.Surface, int, int]]


class Sprite(NamedTuple):
    """A picture, and where its corner lies from the point that it is drawn at."""

    surface: pygame.Surface
    left: int
    top: int

    @property
    def bounds(self) -> pygame.Rect:
        return self.surface.get_rect(topleft=(self.left, self.top))

    def at(self, x: int, y: int) -> Blit:
        return self.surface, (x + self.left, y + self.top)

    def moved(self, right: int, down: int) -> "Sprite":
        return Sprite(self.surface, self.left + right, self.top + down)

    def cropped(self, margin: int = 0) -> "Sprite":
        """A copy with at most so many clear pixels on each side."""
        whole = self.surface.get_rect()
        used = (self.surface.get_bounding_rect() or whole).inflate(2 * margin, 2 * margin).clip(whole)
        return Sprite(self.surface.subsurface(used).copy(), self.left + used.x, self.top + used.y)

    def packed(self) -> "Sprite":
        """Run-length encodes the picture, which then draws ten times as fast, but onto one surface only."""
        sprite = self.cropped()
        if sprite.surface.get_masks()[3] == _ALPHA_MASK:
            pixels = bytearray(sprite.surface.get_buffer().raw)
            pixels[3::4] = pixels[3::4].translate(_SNAPPED)
            sprite.surface.get_buffer().write(bytes(pixels))
        sprite.surface.set_alpha(255, pygame.RLEACCEL)
        return sprite


@dataclass(frozen=True)
class Piece:
    element: ElementTree.Element
    markup: str
    box: tuple[float, ...]
    style: str

    def data(self, name: str, default: str = "") -> str:
        return self.element.get(f"data-{name}", default)

    def draw(self, scale: float, colour: Colour = WHITE, markup: str | None = None) -> Sprite:
        """At `scale` pixels to a world unit. `markup` replaces the piece's own."""
        markup = self.markup if markup is None else markup
        return rasterise(coloured(markup, colour), self.box, scale, self.style)


@cache
def sheet(name: str) -> dict[str, Piece]:
    root = ElementTree.parse(ASSETS / "art" / f"{name}.svg").getroot()
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]  # the rasteriser knows no namespace prefixes
    style = root.findtext("style", "")
    pieces = {}
    for group in root.findall("g"):
        box = tuple(map(float, group.get("data-box", root.attrib["viewBox"]).split()))
        pieces[group.attrib["id"]] = Piece(group, markup_of(group), box, style)
    return pieces


@cache
def _items() -> dict[str, Piece]:
    modes = (f"modes/{path.stem}" for path in (ASSETS / "art" / "modes").glob("*.svg"))
    names = ["items", "tiles", "terrain", *modes]
    return {id: piece for name in names for id, piece in sheet(name).items()}


def item_piece(name: str) -> Piece:
    """A piece of the items', the terrain's or a mode's sheet. A pickup with none is a star in its colour."""
    pieces = _items()
    if name in pieces:
        return pieces[name]
    star = coloured(pieces["star"].markup, EFFECTS[name].colour)
    return replace(pieces["health"], markup=f'<g transform="scale(2)">{star}</g>')


def markup_of(element: ElementTree.Element) -> str:
    attributes = "".join(f' {name}="{value}"' for name, value in element.items())
    inner = (element.text or "").strip() + "".join(map(markup_of, element))
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>{(element.tail or '').strip()}"


def coloured(markup: str, colour: Colour) -> str:
    tones = {"main": colour, "lit": lit(colour, 0.45), "shade": shaded(colour, 0.28), "ink": INK}
    return Template(markup).substitute({name: "#" + bytes(tone).hex() for name, tone in tones.items()})


def rasterise(markup: str, box: tuple[float, ...], scale: float, style: str = "") -> Sprite:
    zoom = scale / UNIT
    x, y, width, height = (round(side * zoom, 3) for side in box)
    left, top = math.floor(x), math.floor(y)
    document = (
        f'<svg width="{math.ceil(x + width) - left}" height="{math.ceil(y + height) - top}">'
        f'<style>{style}</style><g transform="translate({-left} {-top}) scale({zoom})" '
        f'stroke-linejoin="round" stroke-linecap="round">{markup}</g></svg>'
    )
    picture = pygame.image.load(io.BytesIO(document.encode()), "piece.svg")
    # The display's own channel order takes the fast path in every later blit.
    return Sprite(picture.convert(pygame.Surface((1, 1), pygame.SRCALPHA)), left, top)


def blits_of(figure: Figure, x: int, y: int) -> list[Blit]:
    return [(surface, (x + left, y + top)) for surface, left, top in figure]


def moved(figure: Figure, right: int, down: int) -> Figure:
    return [(surface, left + right, top + down) for surface, left, top in figure] if right or down else figure


def compose(blits: list[Blit]) -> Sprite:
    """Several pictures, placed around (0, 0), as one."""
    first, *others = (surface.get_rect(topleft=corner) for surface, corner in blits)
    bounds = first.unionall(others)
    whole = pygame.Surface(bounds.size, pygame.SRCALPHA)
    for surface, (x, y) in blits:
        whole.blit(unpacked(surface), (x - bounds.x, y - bounds.y))
    return Sprite(whole, bounds.x, bounds.y)
