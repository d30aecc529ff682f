"""The HUD's immediate-mode GUI.

Each frame says anew what goes where, but painting text in every frame would be slow. So each element is
a card, a picture that is cached by its painter's arguments and painted again only when they change.

Cards are opaque, because blending a pixel costs six times as much as copying it.
Lengths here are design units: the window is at least 960 by 540 of them, whatever its size in pixels.
"""

import io
import math
import time
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import Concatenate, NamedTuple, ParamSpec

import pygame

from game.view import palette, text
from game.view.art import pictures
from game.view.art.ability_icons import move_icon
from game.view.palette import NIGHT, Colour
from game.view.plates import draw_plate

Box = tuple[float, float, float, float]
Point = tuple[float, float]
Looks = tuple[int, int, int]  # look, colour, team
P = ParamSpec("P")

SMALL, BODY, LEAD, NUMBER, HEADING, HUGE = 10, 13, 16, 22, 34, 64
MARGIN = 10
_DESIGN_SIZE = 960, 540
_FACE_SHARE = 0.52  # of a portrait's height
_STRIP = 16  # the height of a large panel's strips, which holds a corner
_ROOMY = 0.85  # in a large window, the HUD grows less than the view

_icon = lru_cache(maxsize=96)(move_icon)
_plate = lru_cache(maxsize=48)(draw_plate)


class Card:
    """A picture that is painted in design units."""

    def __init__(self, scale: float, width: float, height: float) -> None:
        self.scale = scale
        self.width, self.height = width, height
        self.picture = pygame.Surface(self.pixels((0, 0, width, height)).size, pygame.SRCALPHA)
        self._shown, self.alpha = self.picture, -1  # as it was last laid
        self.core: pygame.Surface | None = None  # what must still show where the card gives way

    def shown(self, opacity: float) -> pygame.Surface:
        """A packed copy. Its opacity goes into its pixels, which blend eight times as fast as with both."""
        alpha = 255 if opacity >= 1 else max(0, round(255 * opacity))
        if alpha != self.alpha:
            self._shown, self.alpha = self.picture.copy(), alpha
            if alpha < 255:
                self._shown.fill((255, 255, 255, alpha), special_flags=pygame.BLEND_RGBA_MULT)
            self._shown.set_alpha(255, pygame.RLEACCEL)
        return self._shown

    def pixels(self, box: Box) -> pygame.Rect:
        x, y, width, height = (round(length * self.scale) for length in box)
        return pygame.Rect(x, y, width, height)

    def plate(
        self, box: Box, fill: Colour, radius: float = 8, border: Colour | None = None, edge: float = 2
    ) -> None:
        rect, thickness = self.pixels(box), max(1, round(edge * self.scale)) if border else 0
        if rect.width > 0 and rect.height > 0:
            self.picture.blit(_plate(rect.size, round(radius * self.scale), fill, border, thickness), rect)

    def place(self, picture: pygame.Surface, at: Point, anchor: str = "center") -> pygame.Rect:
        rect = picture.get_rect(**{anchor: (round(at[0] * self.scale), round(at[1] * self.scale))})
        self.picture.blit(picture, rect)
        return rect

    def write(
        self,
        words: str,
        at: Point,
        size: float,
        colour: Colour = palette.PAPER,
        anchor: str = "midleft",
        *,
        room: float | None = None,
        outline: Colour | None = None,
    ) -> float:
        """Returns the width taken. Words wider than `room` are cut with an ellipsis."""
        em = round(size * self.scale)
        if room is not None:
            words = text.fit(words, em, math.ceil(room * self.scale))
        return self.place(text.render(words, em, colour, outline=outline), at, anchor).width / self.scale

    def icon(self, name: str, centre: Point, side: float) -> None:
        self.place(_icon(name, round(side * self.scale)), centre)

    def portrait(self, looks: Looks, feet: Point, height: float) -> None:
        self.place(pictures.portrait(*looks, round(height * self.scale)), feet, "midbottom")

    def face(self, looks: Looks, box: Box) -> None:
        """The head of a portrait, on a light plate, since some are dark."""
        self.plate(box, palette.MUTED, 4)
        frame = self.pixels(box)
        whole = pictures.portrait(*looks, round(frame.height / _FACE_SHARE))
        above_head = whole.subsurface(whole.width // 2, 0, 1, whole.height).get_bounding_rect().top
        self.picture.blit(whole, frame, ((whole.width - frame.width) // 2, above_head - 1, *frame.size))

    def team_mark(self, team: int, centre: Point, radius: float) -> None:
        """Teams differ by shape as well as colour: a circle and a diamond."""
        self.place(mark(radius * self.scale, palette.TEAM_COLOURS[team], pointed=team == 2), centre)


@lru_cache(maxsize=64)
def mark(radius: float, colour: Colour, pointed: bool = False, rim: Colour = palette.INK) -> pygame.Surface:
    """A dot or a diamond of `radius` pixels, with a rim."""
    outline = '<path d="M10 1 19 10 10 19 1 10Z"' if pointed else '<circle cx="10" cy="10" r="7.4"'
    return shape(2.5 * radius, f'{outline} fill="rgb{colour}" stroke="rgb{rim}" stroke-width="2"/>')


@lru_cache(maxsize=256)
def shape(side: float, svg: str) -> pygame.Surface:
    """SVG elements drawn on a square of 20 by 20, as a shared picture of `side` pixels."""
    document = f'<svg viewBox="0 0 20 20" stroke-linejoin="round" stroke-linecap="round">{svg}</svg>'
    return pygame.image.load_sized_svg(io.BytesIO(document.encode()), (max(1, round(side)),) * 2)


class OutOfTime(Exception):
    """A new card is needed, and the budget for painting is spent."""


class _Part(NamedTuple):
    cards: dict[Hashable, Card]
    laid: list[tuple[pygame.Surface, pygame.Rect]]
    box: pygame.Rect | None


class Gui:
    """Lays cards on the window. It keeps those of the last frame, and no others."""

    def __init__(self, size: tuple[int, int]) -> None:
        fit = min(size[0] / _DESIGN_SIZE[0], size[1] / _DESIGN_SIZE[1])
        self.scale = min(fit, max(1, fit * _ROOMY))
        self.width, self.height = size[0] / self.scale, size[1] / self.scale
        self._kept: dict[Hashable, Card] = {}
        self._used: dict[Hashable, Card] = {}
        self._laid: list[tuple[pygame.Surface, pygame.Rect]] = []
        self._drawn = self._laid.copy()
        self._parts: dict[str, _Part] = {}  # of the last frame
        self._next_parts: dict[str, _Part] = {}
        self.budget = math.inf  # seconds that may go on painting, after which `card` raises OutOfTime
        self.strict = False  # then it does not start a card that may not fit either
        self._costs: dict[object, float] = {}  # the seconds that each painter last took

    def blank(self, width: float, height: float) -> Card:
        return Card(self.scale, width, height)

    def panel(
        self, width: float, height: float, fill: Colour = NIGHT, radius: float = 10, rim: Colour | None = None
    ) -> Card:
        card = self.blank(width, height)
        card.plate((0, 0, width, height), fill, radius, rim)
        return card

    def label(
        self, width: float, height: float, words: str, size: float, ink: Colour, outline: Colour | None = None
    ) -> Card:
        card = self.blank(width, height)
        card.write(words, (width / 2, height / 2), size, ink, "center", outline=outline)
        return card

    def above_bottom(self, height: float) -> Point:
        return self.width / 2, self.height - height

    def measure(self, words: str, size: float) -> float:
        return text.width(words, round(size * self.scale)) / self.scale

    def card(self, paint: Callable[Concatenate["Gui", P], Card], *args: P.args, **named: P.kwargs) -> Card:
        """What `paint(gui, ...)` gives, which must depend on nothing but its arguments."""
        key = paint, args, *named.items()
        if not (card := self._kept.get(key) or self._used.get(key)):
            if self.budget <= (self._costs.get(paint, 1) if self.strict else 0):
                raise OutOfTime
            budget, started = self.budget, time.perf_counter()
            card = paint(self, *args, **named)
            self._costs[paint] = time.perf_counter() - started
            self.budget = budget - self._costs[paint]
        self._used[key] = card
        return card

    def lay(self, card: Card, at: Point, anchor: str = "center", opacity: float = 1) -> pygame.Rect:
        """Returns where the card lies, in pixels."""
        rect = card.picture.get_rect(**{anchor: (round(at[0] * self.scale), round(at[1] * self.scale))})
        self._laid.append((card.shown(opacity), rect))
        return rect

    def lay_part(self, name: str, is_due: bool, lay_out: Callable[[], None]) -> None:
        """Unless it is due, what `lay_out` laid in the last frame is laid again, without calling it."""
        if is_due or not (part := self._parts.get(name)):
            others, self._used, first = self._used, {}, len(self._laid)
            try:
                lay_out()
            finally:
                laid = self._laid[first:]
                box = laid[0][1].unionall([rect for _, rect in laid]) if laid else None
                part, self._used = _Part(self._used, laid, box), others | self._used
        else:
            self._used |= part.cards
            self._laid += part.laid
        self._next_parts[name] = part

    def boxes_of(self, names: Iterable[str]) -> dict[str, pygame.Rect]:
        """What each of these parts covers, of those that have laid anything in this frame."""
        return {name: part.box for name in names if (part := self._next_parts.get(name)) and part.box}

    def box_over(self, area: pygame.Rect, sparing: Iterable[str]) -> pygame.Rect | None:
        """What is covered by the cards of this frame that touch `area`, but for those of the named parts."""
        spared = [rect for name in sparing if (part := self._next_parts.get(name)) for _, rect in part.laid]
        over = [rect for _, rect in self._laid if area.colliderect(rect) and rect not in spared]
        return over[0].unionall(over) if over else None

    def lay_panel(self, width: float, height: float, middle_top: Point, rim: Colour) -> None:
        """A large one, laid as strips of a small one, since painting it whole would stall a frame."""
        whole = pygame.Rect(0, 0, round(width * self.scale), round(height * self.scale))
        whole.midtop = round(middle_top[0] * self.scale), round(middle_top[1] * self.scale)
        top, middle, bottom = (self.card(_panel_strip, width, rim, third).shown(1) for third in range(3))
        last = whole.bottom - bottom.height
        rows = [
            (middle, min(y, last - middle.height)) for y in range(whole.top + top.height, last, middle.height)
        ]
        for strip, y in ((top, whole.top), *rows, (bottom, last)):
            self._laid.append((strip, strip.get_rect(topleft=(whole.left, y))))

    def draw(self, surface: pygame.Surface) -> None:
        """Ends the frame."""
        self._kept, self._used, self._drawn, self._laid = self._used, {}, self._laid, []
        self._parts, self._next_parts = self._next_parts, {}
        self.draw_again(surface)

    def draw_again(self, surface: pygame.Surface) -> None:
        """The last frame that was finished."""
        surface.blits(self._drawn, doreturn=False)

    def abandon(self) -> None:
        """Forgets what has been laid in this frame, but keeps the cards that were painted for it."""
        self._kept, self._used, self._laid = self._kept | self._used, {}, []
        self._parts, self._next_parts = {}, {}


def _panel_strip(gui: Gui, width: float, rim: Colour, third: int) -> Card:
    card = gui.panel(width, 3 * _STRIP, rim=rim)
    across, down = card.picture.width, card.picture.height // 3
    card.picture = card.picture.subsurface(0, third * (card.picture.height - down) // 2, across, down)
    return card


def caption(gui: Gui, words: str, size: float, colour: Colour = palette.PAPER) -> Card:
    """Outlined text with no background."""
    width = gui.measure(words, size) + size * 0.3 + 2
    return gui.label(width, size * 1.5 + 2, words, size, colour, palette.INK)


def pill(gui: Gui, words: str, colour: Colour = palette.PAPER, border: Colour | None = None) -> Card:
    card = gui.panel(gui.measure(words, BODY) + 28, 26, radius=13, rim=border)
    card.write(words, (card.width / 2, 13), BODY, colour, "center")
    return card
