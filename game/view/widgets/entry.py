"""A line of text that takes typing, pasting and an input method."""

import unicodedata
from collections.abc import Callable

import pygame
from pygame_gui.elements import UITextEntryLine

from game.common.text import clean
from game.view import palette, text
from game.view.composition import Composition
from game.view.plates import plate
from game.view.widgets.controls import ENTER, is_key
from game.view.widgets.page import Box, Control, Label, Page

_FOCUS_KEYS = (pygame.K_TAB, pygame.K_UP, pygame.K_DOWN, pygame.K_ESCAPE)


class _CleanLine(UITextEntryLine):
    """The library fails on characters of no width, so none gets in, typed or pasted."""

    def _process_entered_character(self, character: str) -> bool:
        if not self.is_text_hidden:
            visible = character == " " or bool(clean(character))
            return visible and super()._process_entered_character(character)
        # A password is drawn as stars, so it may hold what the font lacks, which the library would drop.
        if not character.isprintable():
            return False
        if self.select_range[0] != self.select_range[1]:
            self._replace_selection_with_entered_character(character)  # type: ignore[no-untyped-call]
        elif len(self.text) < (self.length_limit or 0):
            self._insert_entered_character_at_edit_position(character)  # type: ignore[no-untyped-call]
        return True

    def _do_paste(self) -> None:
        pasted, limit = pygame.scrap.get_text(), self.length_limit or 0
        self.write(pasted.strip()[:limit] if self.is_text_hidden else clean(pasted, limit))

    def write(self, characters: str) -> None:
        for character in unicodedata.normalize("NFC", characters):
            self._process_entered_character(character)


class Entry(Control):
    def __init__(
        self,
        page: Page,
        box: Box,
        name: str,
        value: str,
        limit: int,
        changed: Callable[[str], object],
        submit: Callable[[], object] | None = None,
        *,
        hint: str = "",
        secret: bool = False,
    ) -> None:
        """`changed` hears of every edit. Enter calls `submit`."""
        super().__init__(page, box, name)
        self._changed = changed
        self._submit = submit
        self._composition = Composition()
        self._line = _CleanLine(self.rect, page.manager)
        self._line.set_text_length_limit(limit)
        if secret:
            self._line.hidden_font, self._line.hidden_text_char = self._line.font, "*"
            self._line.set_text_hidden()  # type: ignore[no-untyped-call]
        self._line.set_text(value)
        x, y, width, height = box
        self._hint_text = hint
        self._hint = Label(page, (x + 15, y, width - 30, height), "", 15, palette.shaded(palette.MUTED))
        self._show_hint()

    @property
    def value(self) -> str:
        return self._line.get_text()

    def focus(self) -> None:
        self.page.manager.set_focus_set(self._line)
        self._line.edit_position = len(self.value)
        self._line.cursor_has_moved_recently = True
        pygame.key.start_text_input()
        pygame.key.set_text_input_rect(self.rect)

    def blur(self) -> None:
        self.page.manager.set_focus_set(None)
        pygame.key.stop_text_input()
        self._composition = Composition()
        self._show_hint()

    def handle(self, event: pygame.Event) -> bool:
        before = self.value
        if self._composition.takes(event):
            pass
        elif is_key(event, *ENTER):
            if self._submit:
                self._submit()
        elif event.type == pygame.TEXTINPUT:
            self._line.write(event.text)
        elif event.type == pygame.KEYDOWN and event.key not in _FOCUS_KEYS:
            self._line.process_event(event)
        else:
            return False
        self._show_hint()
        if self.value != before:
            self._changed(self.value)
        return True

    def update(self) -> None:
        self._composition.end_frame()
        if not self._line.is_focused:  # the library drops its focus on a click beside every control
            self.focus()

    def draw_over(self, surface: pygame.Surface) -> None:
        """The composition stands underlined at the cursor."""
        if not self._composition.text:
            return
        px, inside = self.page.px, self.rect.inflate(-self.page.px(24), 0)
        picture = text.render(text.fit(self._composition.text, px(17), inside.width), px(17), palette.GOLD)
        cursor = inside.left + text.width(self.value[: self._line.edit_position], px(17))
        place = picture.get_rect(midleft=(cursor + px(2), inside.centery)).clamp(inside)
        surface.blit(plate(place.size, px(3), palette.PANEL), place)
        surface.blit(picture, place)
        surface.fill(palette.GOLD, (place.left, place.bottom - px(1), place.width, px(2)))

    def _show_hint(self) -> None:
        self._hint.set("" if self.value or self._composition.text else self._hint_text)
