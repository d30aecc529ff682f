"""Choosing an arena by its picture."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pygame

from game.client.editor.design import Design
from game.client.editor.document import Document
from game.common.files import FileError
from game.common.text import ROOM_LIMIT, clean
from game.sim.arena.grid import Arena
from game.sim.catalogue import ARENAS, find_arena, load_arena, own_paths, title_of
from game.view import palette
from game.view.editor.thumbnails import Thumbnail, thumbnail
from game.view.input.keyboard import is_click, is_key
from game.view.scenes.menu import Menu, centred_panel
from game.view.text.language import _
from game.view.text.names import arena_name
from game.view.widgets.controls import Button
from game.view.widgets.page import Box, Label, Page
from game.view.widgets.picker import Picker, tiles

_COLUMNS, _ROWS = 5, 3
_ON_A_PAGE = _COLUMNS * _ROWS
_PAINTING_TIME = 0.008  # seconds of a frame


class Exhibit(NamedTuple):
    key: str  # a built-in name or a path; empty leaves the choice to the mode
    title: str
    note: str = ""
    colour: palette.Colour = palette.MUTED  # of the note

    def load(self) -> Arena | None:
        with suppress(FileError):
            return load_arena(self.key) if self.key else None
        return None

    def unfinished(self) -> Design | None:
        """As the editor would open a file that has mistakes."""
        with suppress(FileError):
            return Document.open(self.key).design if self.key and find_arena(self.key) else None
        return None


def own_arenas() -> list[Exhibit]:
    """Two of one name are told apart by their files' names."""
    titles = {path: title_of(path) for path in own_paths(".txt")}
    repeated = {title for title in titles.values() if list(titles.values()).count(title) > 1}
    return [
        Exhibit(
            str(path), clean(path.stem if title in repeated else title, ROOM_LIMIT), _("Yours"), palette.CYAN
        )
        for path, title in titles.items()
    ]


def editable_arenas() -> list[Exhibit]:
    return [*own_arenas(), *(Exhibit(name, arena_name(name), _("Opens as a copy")) for name in ARENAS)]


class _Wall(Picker[str]):
    """A click takes a picture at once, and the arrows go by rows and pages."""

    step: Callable[[int], object]

    def handle(self, event: pygame.Event) -> bool:
        steps = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: -_COLUMNS, pygame.K_DOWN: _COLUMNS}
        if is_key(event, *steps):
            self.step(steps[event.key])
            return True
        if (used := super().handle(event)) and is_click(event):
            self.accept()
        return used


@dataclass(eq=False)
class Gallery(Menu):
    heading: str
    exhibits: Sequence[Exhibit]
    value: str
    chosen: Callable[[str], object]  # called once this screen has closed

    def __post_init__(self) -> None:
        self._keys = [exhibit.key for exhibit in self.exhibits]
        self._index = self._keys.index(self.value) if self.value in self._keys else 0
        self._thumbnails: list[tuple[Thumbnail, pygame.Rect]] = []

    @property
    def waiting(self) -> bool:
        return not all(each.picture for each, _rect in self._thumbnails)

    def build(self, page: Page) -> None:
        x, y, width, height = centred_panel(page, 920, 516, self.heading)
        number, pages = self._index // _ON_A_PAGE, -(-len(self.exhibits) // _ON_A_PAGE)
        shown, area = self.exhibits[number * _ON_A_PAGE :][:_ON_A_PAGE], (x, y - 4, width, height + 6)
        boxes = dict(zip(shown, tiles(area, _ON_A_PAGE, _COLUMNS, 6), strict=False))
        options = {exhibit.key: box for exhibit, box in boxes.items()}
        self._wall = _Wall(
            page, area, _("Arena"), options, self._keys[self._index], self._select, self._accept
        )
        self._wall.step = self._step
        self._thumbnails = []
        for exhibit, box in boxes.items():
            self._lay_out(page, exhibit, box)
        right, top = x + width, y - 56
        if pages > 1:
            Button(page, (right - 260, top, 40, 34), "◀", partial(self._turn, -1), size=12)
            Label(page, (right - 220, top, 64, 34), f"{number + 1} / {pages}", 16, align="centre")
            Button(page, (right - 156, top, 40, 34), "▶", partial(self._turn, 1), size=12)
        Button(page, (right - 96, top, 96, 34), _("Back"), self.back, size=16)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL and event.y:
            self._step(_ON_A_PAGE if event.y < 0 else -_ON_A_PAGE)
        else:
            super().handle(event)

    def update(self, dt: float) -> None:
        super().update(dt)
        self.prepare(_PAINTING_TIME)

    def prepare(self, seconds: float) -> None:
        if unfinished := next((each for each, _rect in self._thumbnails if not each.picture), None):
            unfinished.paint(seconds)

    def draw(self, surface: pygame.Surface) -> None:
        super().draw(surface)
        for each, rect in self._thumbnails:
            if each.picture:
                surface.blit(each.picture, each.picture.get_rect(center=rect.center))

    def _lay_out(self, page: Page, exhibit: Exhibit, box: Box) -> None:
        x, y, width, height = box
        frame, arena = (x + 5, y + 5, width - 10, height - 44), exhibit.load()
        note, colour = exhibit.note, exhibit.colour
        if exhibit.key and not arena:
            note, colour = _("Has mistakes"), palette.ORANGE
        if design := Design.of(arena) if arena else exhibit.unfinished():
            self._thumbnails.append((thumbnail(design, page.rect(frame).size), page.rect(frame)))
        else:
            Label(page, frame, "!" if exhibit.key else "?", 54, colour, "centre", outline=True)
        Label(page, (x + 4, y + height - 39, width - 8, 20), exhibit.title, 15, align="centre")
        Label(page, (x + 4, y + height - 19, width - 8, 16), note, 12, colour, "centre")

    def _select(self, key: str) -> None:
        self._index = self._keys.index(key)

    def _step(self, steps: int) -> None:
        self._index = min(max(self._index + steps, 0), len(self._keys) - 1)
        self._wall.value = self._keys[self._index]
        if self._wall.value not in self._wall.options:
            self.rebuild()

    def _turn(self, step: int) -> None:
        pages = -(-len(self._keys) // _ON_A_PAGE)
        self._step((self._index // _ON_A_PAGE + step) % pages * _ON_A_PAGE - self._index)

    def _accept(self) -> None:
        self.app.pop()
        self.chosen(self._keys[self._index])
