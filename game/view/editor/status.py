"""The strip under the canvas: what is wrong, and which modes the arena suits."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import pygame

from game.client.editor.design import Design
from game.sim.arena.problems import NO_SPAWN, Problem
from game.sim.arena.tiles import TILES
from game.sim.catalogue import RULE_SETS, lacks, load_rules
from game.view import palette, text
from game.view.editor.art import icon
from game.view.input.keyboard import ENTER, is_click, is_key
from game.view.text.language import _, phrase
from game.view.text.names import mode_name
from game.view.widgets.page import Box, Control, Label, Page
from game.view.widgets.picker import Picker, tiles

_rules = cache(load_rules)


def lacks_by_mode(design: Design) -> dict[str, str]:
    return {mode: lacks(_rules(mode), design.arena) for mode in RULE_SETS}


def marks_in(lack: str) -> list[str]:
    """The tiles that a mode asks for, which it names in brackets: "(X or W)"."""
    return [word for word in re.findall(r"\b\w\b", lack.partition("(")[2]) if word in TILES]


def describe(problem: Problem) -> tuple[str, palette.Colour]:
    if problem is NO_SPAWN:  # the palette has pictures, and not the file's letters
        return _("There is no spawn yet. Paint the blue, the red or the grey figure."), palette.GOLD
    words = phrase(problem.phrase)
    return words[:1].upper() + words[1:], palette.lit(palette.RED) if problem.fatal else palette.ORANGE


class ModeStrip(Picker[str]):
    """Each mode has a tick while the arena suits it. The one that is picked is the one to try."""

    def __init__(
        self, page: Page, box: Box, mode: str, changed: Callable[[str], object], accept: Callable[[], object]
    ) -> None:
        options = dict(zip(RULE_SETS, tiles(box, len(RULE_SETS), -(-len(RULE_SETS) // 2), 3), strict=True))
        super().__init__(page, box, _("Mode"), options, mode, changed, accept)
        self.suits: dict[str, bool] = {}

    def draw_under(self, surface: pygame.Surface) -> None:
        super().draw_under(surface)
        px = self.page.px
        for mode, rect in self.rects.items():
            suits = self.suits.get(mode)
            surface.blit(*icon("suits" if suits else "lacks", px(14)).at(rect.x + px(13), rect.centery))
            name = text.fit(mode_name(mode), px(13), rect.width - px(27))
            picture = text.render(name, px(13), palette.PAPER if suits else palette.MUTED)
            surface.blit(picture, picture.get_rect(left=rect.x + px(24), centery=rect.centery))


@dataclass(eq=False)
class StatusLine(Control):
    """Pressing it goes to the next problem."""

    pressed: Callable[[], object]

    def __post_init__(self) -> None:
        super().__post_init__()
        x, y, width, height = self.box
        self.label = Label(self.page, (x + 6, y, width - 12, height), "", 14)

    def say(self, words: str, colour: palette.Colour) -> None:
        if (words, colour) != (self.label.text, self.label.colour):
            self.label.text, self.label.colour = words, colour
            self.label.lay_out()

    def handle(self, event: pygame.Event) -> bool:
        if used := is_key(event, *ENTER) or (is_click(event) and self.rect.collidepoint(event.pos)):
            self.pressed()
        return used

    def draw_under(self, surface: pygame.Surface) -> None:
        surface.fill(palette.PANEL, self.rect)
