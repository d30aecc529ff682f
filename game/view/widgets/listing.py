"""A table to pick a row from, whose rows may change while it is shown."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import pygame

from game.view import palette, text
from game.view.input.keyboard import CONFIRM, is_click, is_key
from game.view.plates import plate
from game.view.widgets.page import Control, Label

T = TypeVar("T")

_HEAD = 26
_ROW = 32
_MARGIN = 14


@dataclass(eq=False)
class Listing(Control, Generic[T]):
    """`columns` maps headings to shares of the width. Enter or a second click on a row calls `chosen`."""

    columns: Mapping[str, float]
    chosen: Callable[[T], object] = lambda _row: None
    empty: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.rows: Mapping[T, Sequence[str]] = {}
        self.pick: T | None = None  # the row that the player selected
        self._first = 0
        page, (x, y, width, height) = self.page, self.box
        self._room = int((height - _HEAD - 4) // _ROW)
        self._spans: list[tuple[float, float]] = []
        left = x + _MARGIN
        for heading, share in self.columns.items():
            span = (width - 2 * _MARGIN) * share
            self._spans.append((left, span - 8))
            Label(page, (left, y + 2, span - 8, _HEAD - 2), heading, 12, palette.MUTED)
            left += span
        middle = (x + 40, y + _HEAD, width - 80, height - _HEAD - 8)
        self._empty = Label(page, middle, self.empty, 15, palette.MUTED, "centre")

    @property
    def picked(self) -> bool:
        """Whether the selection is the player's, and not just the first row."""
        return self.pick in self.rows

    @property
    def selected(self) -> T | None:
        return self.pick if self.picked else next(iter(self.rows), None)

    def set_rows(self, rows: Mapping[T, Sequence[str]]) -> None:
        """The selection stays with its key."""
        self.rows = rows
        self._scroll(0)
        self._empty.set("" if rows else self.empty)

    def select(self, index: int) -> None:
        """Picks a row, and scrolls it into view."""
        self.pick = list(self.rows)[index]
        self._first = min(index, max(self._first, index - self._room + 1))

    def choose(self) -> None:
        if self.selected is not None:
            self.page.sound.play("click")
            self.chosen(self.selected)

    def row_rect(self, index: int) -> pygame.Rect:
        x, y, width, _height = self.box
        return self.page.rect((x + 4, y + _HEAD + (index - self._first) * _ROW, width - 8, _ROW))

    def handle(self, event: pygame.Event) -> bool:
        if self.selected is None:
            return False
        if is_key(event, *CONFIRM):
            self.choose()
            return True
        if not is_key(event, pygame.K_UP, pygame.K_DOWN):
            return False
        keys = list(self.rows)
        index = keys.index(self.selected) + (1 if event.key == pygame.K_DOWN else -1)
        if inside := 0 <= index < len(keys):  # past either end, the focus moves on
            self.select(index)
        return inside

    def point(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEWHEEL:
            self._scroll(-event.y)
        elif is_click(event):
            for index, key in self._visible():
                if self.row_rect(index).collidepoint(event.pos):
                    if key == self.pick:
                        self.choose()
                    self.pick = key

    def draw_under(self, surface: pygame.Surface) -> None:
        page, size = self.page, self.page.px(15)
        surface.blit(plate(self.rect.size, page.px(10), palette.NIGHT), self.rect)
        for index, key in self._visible():
            row = self.row_rect(index)
            if key == self.selected:
                surface.blit(plate(row.size, page.px(7), palette.PANEL_LIGHT), row)
            for (left, span), cell in zip(self._spans, self.rows[key], strict=True):
                colour = palette.GOLD if key == self.selected else palette.PAPER
                picture = text.render(text.fit(cell, size, page.px(span)), size, colour)
                place = picture.get_rect(left=page.rect((left, 0, 1, 1)).left, centery=row.centery)
                surface.blit(picture, place)
        if len(self.rows) > self._room:
            x, y, width, _height = self.box
            unit = self._room * _ROW / len(self.rows)
            thumb = page.rect((x + width - 9, y + _HEAD + self._first * unit, 4, max(4, self._room * unit)))
            surface.blit(plate(thumb.size, page.px(2), palette.MUTED), thumb)

    def _visible(self) -> list[tuple[int, T]]:
        return list(enumerate(self.rows))[self._first : self._first + self._room]

    def _scroll(self, rows: int) -> None:
        self._first = max(0, min(self._first + rows, len(self.rows) - self._room))
