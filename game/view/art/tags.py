"""The sprites of a fighter's shadow, name tag, health bar and face, and the captions of pickups."""

from functools import partial

import pygame

from game.view import text
from game.view.art.figures import Skin, draw_part
from game.view.art.poses import HEIGHT, Mood
from game.view.art.sheets import UNIT, Sprite, coloured, compose, rasterise
from game.view.art.skeleton import Part
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import TILT
from game.view.palette import INK, NIGHT, Colour, percent_colour
from game.view.plates import draw_plate

BAR_STEPS = 20
BAR_WIDTH = 1.0  # units
BAR_LIFT = HEIGHT + 0.3  # units from a fighter's position to the middle of its bar
_BAR_INSIDE = BAR_WIDTH * UNIT - 8
_WIDEST_NAME = 2.6  # units
_SMALLEST_NAME = 11  # pixels
_FACE_WIDTH, _FRONT = 0.38, 2  # units, and the facing that looks at the viewer
_DISC, _DIAMOND = '<circle r="25"', '<path d="M0 -31 L35 0 L0 31 L-35 0Z"'  # as the teams' badges are


class Tags:
    def __init__(self, sprites: SpriteCache) -> None:
        self._sprites = sprites
        self._bars: dict[tuple[int, int, Colour, int], Sprite] = {}
        self.shadow = _shadow(sprites.scale)

    def name(self, name: str, colour: Colour) -> Sprite | None:
        """None while it is still being made."""
        return self._sprites.kept_soon(("name", name, colour), partial(self._draw_name, name, colour))

    def face(self, skin: Skin, colour: Colour) -> Sprite | None:
        """A head on a badge, about its middle. None while it is still being made."""
        return self._sprites.kept_soon(("face", skin, colour), partial(self._draw_face, skin, colour))

    def tether(self, rise: int, colour: Colour) -> Sprite:
        """A line from a bar that has risen by so many pixels, down to the head that it belongs over."""
        scale = self._sprites.scale
        step = max(scale // 8, 1)  # so that there are few to keep; the bar hides the difference
        length = (rise // step + 2) * step

        def make() -> Sprite:
            edge = max(scale // 40, 1)
            picture = pygame.Surface((2 * edge + max(scale // 24, 1), length))
            picture.fill(INK)
            picture.fill(colour, picture.get_rect().inflate(-2 * edge, -2 * edge))
            return Sprite(picture, -picture.width // 2, -round(BAR_LIFT * scale))

        return self._sprites.kept(("tether", length, colour), make)

    def percentage(self, percent: int, rim: Colour) -> Sprite:
        """In place of a health bar. There are too many to keep, so each fighter keeps its own."""
        scale = self._sprites.scale
        size = max(_SMALLEST_NAME + 2, round(scale * 0.42))
        words, height = text.render(f"{percent}%", size, percent_colour(percent)), round(size * 1.2)
        picture = draw_plate((words.width + size // 2, height), height // 3, NIGHT, rim, max(scale // 24, 1))
        picture.blit(words, words.get_rect(center=picture.get_rect().center))
        return Sprite(picture, -picture.width // 2, -round((BAR_LIFT + 0.13) * scale)).packed()

    def caption(self, words: str, colour: Colour) -> Sprite:
        """Hangs below the point that it is drawn at."""

        def make() -> Sprite:
            picture = _on_plate(words, max(_SMALLEST_NAME + 1, round(self._sprites.scale * 0.2) + 6), colour)
            return Sprite(picture, -picture.get_width() // 2, 0).packed()

        return self._sprites.kept(("caption", words, colour), make)

    def bar(self, full: int, draining: int, colour: Colour, parts: int = 4) -> Sprite:
        """Filled to `full` of BAR_STEPS, and white from there to `draining`."""
        key = full, draining, colour, parts
        if key not in self._bars:
            self._bars[key] = self._sprites.make(lambda: self._join_bar(*key))
        return self._bars[key]

    def _join_bar(self, full: int, draining: int, colour: Colour, parts: int) -> Sprite:
        """Cut from an empty, a white and a full bar, which is ten times as quick as rasterising it."""
        empty, white, whole = (
            self._sprites.kept(("bar", *key), partial(self._draw_bar, *key))
            for key in ((0, 0, INK, parts), (0, BAR_STEPS, INK, parts), (BAR_STEPS, 0, colour, parts))
        )
        picture, inner = empty.surface.copy(), _BAR_INSIDE / UNIT * self._sprites.scale
        for source, steps in ((white, draining), (whole, full)):
            if steps:
                width = (
                    picture.width
                    if steps == BAR_STEPS
                    else round(inner * (steps / BAR_STEPS - 0.5)) - empty.left
                )
                picture.fill(0, (0, 0, width, picture.height))
                picture.blit(source.surface, area=(0, 0, width, picture.height))
        return empty._replace(surface=picture).packed()

    def _draw_face(self, skin: Skin, colour: Colour) -> Sprite:
        scale, shape = self._sprites.scale, _DIAMOND if skin.team == 2 else _DISC
        markup = coloured(f'{shape} fill="$main" stroke="$ink" stroke-width="4"/>', colour)
        parts = (draw_part(part, _FRONT, skin, Mood.CALM, scale) for part in (Part.HEAD, Part.FACE))
        head = compose([part.at(0, 0) for part in parts]).cropped().surface
        head = pygame.transform.smoothscale_by(head, _FACE_WIDTH * scale / min(head.size))
        badge = rasterise(markup, (-40, -36, 80, 72), scale)
        return compose([badge.at(0, 0), (head, (-head.width // 2, -head.height // 2))]).packed()

    def _draw_name(self, name: str, colour: Colour) -> Sprite:
        scale = self._sprites.scale
        size = max(_SMALLEST_NAME, round(scale * 0.18) + 5)
        line = text.fit(name, size, round(_WIDEST_NAME * size * 4))
        picture = _on_plate(line, size, colour)
        bottom = -round((BAR_LIFT + 0.13) * scale)
        return Sprite(picture, -picture.get_width() // 2, bottom - picture.get_height()).packed()

    def _draw_bar(self, full: int, draining: int, colour: Colour, parts: int) -> Sprite:
        inner = _BAR_INSIDE
        left, top = -inner / 2, -BAR_LIFT * UNIT - 7.5

        def strip(steps: int, fill: str, height: int = 15) -> str:
            width = inner * steps / BAR_STEPS
            return f'<rect x="{left}" y="{top}" width="{width}" height="{height}" rx="3" fill="{fill}"/>'

        frame = f'<rect x="{left - 4}" y="{top - 4}" width="{inner + 8}" height="23" rx="7" fill="$ink"/>'
        notches = "".join(f"M{left + inner * n / parts} {top} v15" for n in range(1, parts))
        markup = (
            frame
            + strip(BAR_STEPS, "#554a70")
            + strip(draining, "#ffffff")
            + strip(full, "$main")
            + strip(full, "$lit", 6)
            + f'<path d="{notches}" stroke="$ink" stroke-width="2.5"/>'
        )
        box = left - 4, top - 4, inner + 8, 23
        return rasterise(coloured(markup, colour), box, self._sprites.scale)


def _on_plate(line: str, size: int, colour: Colour) -> pygame.Surface:
    """A dark plate keeps small words readable on any ground."""
    words, height = text.render(line, size, colour), round(size * 1.25)
    picture = draw_plate((words.width + size * 2 // 3, height), height // 2, NIGHT)
    picture.blit(words, words.get_rect(center=picture.get_rect().center))
    return picture


def _shadow(scale: int) -> Sprite:
    """One opacity for the whole picture, which SDL blends four times as fast as one for each pixel."""
    width, height = round(scale * 0.84), round(scale * 0.62 * TILT)
    picture = pygame.Surface((width, height))
    pygame.draw.ellipse(picture, INK, picture.get_rect())
    picture.set_colorkey("black", pygame.RLEACCEL)
    picture.set_alpha(72, pygame.RLEACCEL)
    return Sprite(picture, round(scale * 0.04 - width / 2), round(scale * 0.14 - height / 2))
