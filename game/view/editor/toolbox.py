"""The panel on the editor's left: the tools, the tiles and the symmetry."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import pygame

from game.client.editor.tools import Symmetry, Tool
from game.view import palette, text
from game.view.editor import legend
from game.view.editor.art import icon, swatch
from game.view.editor.canvas import CanvasState
from game.view.input.keyboard import key_label
from game.view.plates import plate
from game.view.text.language import _
from game.view.widgets.page import Box, Label, Page
from game.view.widgets.picker import Picker, tiles

_COLUMNS = 6
_BAR = 38


class Toolbox:
    def __init__(
        self, page: Page, x: float, y: float, width: float, state: CanvasState, done: Callable[[], None]
    ) -> None:
        """`done` gives the focus back to the canvas."""
        self._page, self._state, self._done = page, state, done
        self._pickers: dict[str, Picker[Any]] = {}
        self._picked = "mark"  # the last thing that was chosen, which the caption tells of
        self._chosen = self._choices()
        deep = width / _COLUMNS * -(-len(legend.PALETTE) // _COLUMNS)
        self._add("tool", _("Tool"), (x, y, width, _BAR), Tool, len(Tool))
        self._add("symmetry", _("Symmetry"), (x, y + _BAR + 6, width, _BAR), Symmetry, len(Symmetry))
        y += 2 * (_BAR + 6)
        self._add("mark", _("Tile"), (x, y, width, deep), legend.PALETTE, _COLUMNS)
        self._caption = Label(page, (x + 2, y + deep + 3, width - 4, 38), "", 13, palette.PAPER, "centre")
        self.bottom = y + deep + 44

    def handle(self, event: pygame.Event) -> bool:
        """The keys of the tools and the symmetry. Brackets step through the tiles."""
        state, tools = self._state, {key: tool for tool, (key, _about) in legend.TOOLS.items()}
        if event.key in tools:
            state.tool = tools[event.key]
        elif event.key == legend.SYMMETRY_KEY:
            state.symmetry = [*Symmetry, *Symmetry][list(Symmetry).index(state.symmetry) + 1]
        elif step := {pygame.K_LEFTBRACKET: -1, pygame.K_RIGHTBRACKET: 1}.get(event.key):
            state.mark = legend.PALETTE[(legend.PALETTE.index(state.mark) + step) % len(legend.PALETTE)]
        else:
            return False
        return True

    def update(self, pointer: tuple[int, int]) -> None:
        """Follows the canvas, which keys and the eyedropper change too."""
        for name, value in self._choices().items():
            if value != self._chosen[name]:
                self._picked, self._chosen[name] = name, value
            self._pickers[name].value = value
        rects = (item for picker in self._pickers.values() for item in picker.rects.items())
        pointed = (value for value, rect in rects if rect.collidepoint(pointer))
        self._caption.set(_about(next(pointed, self._chosen[self._picked])))

    def draw_tags(self, surface: pygame.Surface, marks: Iterable[str]) -> None:
        """Points these tiles out, with the letters that the status line calls them by."""
        px = self._page.px
        for mark in marks:
            rect, letter = self._pickers["mark"].rects[mark], text.render(mark, px(12), palette.INK)
            tag = pygame.Rect(0, 0, px(15), px(15)).move_to(topright=rect.move(px(2), -px(2)).topright)
            surface.blit(plate(tag.size, px(5), palette.GOLD, palette.INK, px(1)), tag)
            surface.blit(letter, letter.get_rect(center=tag.center))

    def _choices(self) -> dict[str, Any]:
        return {name: getattr(self._state, name) for name in ("tool", "symmetry", "mark")}

    def _add(self, name: str, caption: str, area: Box, values: Iterable[Any], columns: int) -> None:
        page, state, values = self._page, self._state, list(values)
        options = dict(zip(values, tiles(area, len(values), columns, 2), strict=True))
        self._pickers[name] = Picker(
            page, area, caption, options, getattr(state, name), partial(self._choose, name), self._done
        )
        theme = state.history.design.theme
        for value, box in options.items():
            side = min(page.rect(box).size) - 2 * page.px(3)
            picture = swatch(theme, value, side) if name == "mark" else icon(value.name.lower(), side).surface
            page.picture(picture, box, over=True)

    def _choose(self, name: str, value: Any) -> None:
        if name == "mark":
            self._state.choose(value)
        else:
            setattr(self._state, name, value)


def _about(subject: Tool | Symmetry | str) -> str:
    if isinstance(subject, str):
        return legend.about_tile(subject)
    if isinstance(subject, Tool):
        key, words = legend.TOOLS[subject]
    else:
        key, words = legend.SYMMETRY_KEY, legend.SYMMETRIES[subject]
    return _(words).format(key=key_label(chr(key)))
