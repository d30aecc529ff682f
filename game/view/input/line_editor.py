"""The one line editor, for menus and chat: caret, selection, clipboard and input method."""

import re
import unicodedata
from typing import NamedTuple

import pygame

from game.common.text import clean
from game.view import palette, text
from game.view.input import clipboard
from game.view.text import bidi

_KEY_REPEAT = 400, 35  # ms


class Shown(NamedTuple):
    """What an editor looks like. From `anchor` to `caret` is the selection, or else the composition."""

    line: str
    anchor: int
    caret: int
    composing: bool

    def caret_x(self, size: int) -> int:
        return text.spans(self.line, size, self.caret, self.caret)[0][0]

    def draw(self, field: pygame.Surface, size: int, scroll: int = 0, *, focused: bool = True) -> int:
        """Scrolls from `scroll` pixels as far as keeps the caret in sight, and returns how far that is."""
        picture, stroke = text.draw(self.line, size, palette.PAPER), max(1, round(size / 9))
        caret, room = self.caret_x(size), field.width - stroke
        scroll = max(0, caret - room, min(scroll, caret, picture.width - room))
        top, height = (field.height - picture.height) // 2, picture.height
        for left, right in text.spans(self.line, size, *sorted((self.anchor, self.caret))):
            if self.composing:
                field.fill(palette.GOLD, (left - scroll, top + height - stroke, right - left, stroke))
            elif focused:
                area = pygame.Rect(left - scroll, top, right - left, height)
                field.fill(palette.shaded(palette.ORANGE), area.clip(field.get_rect()))
        field.blit(picture, (-scroll, top))
        if focused:
            field.fill(palette.GOLD, (caret - scroll, top, stroke, height))
        return scroll


class LineEditor:
    def __init__(self, limit: int, value: str = "", *, secret: bool = False) -> None:
        """A secret is shown as stars, and is never copied."""
        self.text = value
        self.caret = self.anchor = len(value)
        self.composition = ""  # what an input method has typed but not yet committed
        self._composing = False
        self._limit = limit
        self._secret = secret

    @property
    def shown(self) -> Shown:
        line, composed = self.text, self.composition
        anchor, caret = self.anchor, self.caret
        if composed:
            anchor, end = self._selection
            line, caret = line[:anchor] + composed + line[end:], anchor + len(composed)
        return Shown("*" * len(line) if self._secret else line, anchor, caret, bool(composed))

    def focus(self) -> None:
        self.move(len(self.text))
        pygame.key.set_repeat(*_KEY_REPEAT)
        pygame.key.start_text_input()

    def blur(self) -> None:
        """An input method that is left on would take the keys that the fight needs."""
        pygame.key.set_repeat()
        pygame.key.stop_text_input()
        self.composition, self._composing = "", False

    def takes(self, event: pygame.Event) -> bool:
        """Handles typed text and the input method, which owns every key while it composes."""
        if event.type == pygame.TEXTEDITING:
            self.composition = clean(event.text)
            self._composing = self._composing or bool(self.composition)
        elif event.type == pygame.TEXTINPUT:
            self.composition = ""
            self.insert(event.text)
        else:
            return event.type == pygame.KEYDOWN and self._composing
        return True

    def end_frame(self) -> None:
        """Some systems report the Enter that commits just after the text, so keys return only now."""
        self._composing = bool(self.composition)

    def insert(self, words: str) -> None:
        """In place of the selection. What is invisible or past the limit is left out."""
        start, end = self._selection
        before, after, words = self.text[:start], self.text[end:], words[: 8 * self._limit]
        if self._secret:
            before += "".join(filter(str.isprintable, words))
        else:
            # Cleaned with what precedes it, so that an accent finds its letter. The bars keep spaces.
            before = clean(f"|{before}{words}|", 10 * self._limit)[1:-1]
        before = unicodedata.normalize("NFC", before)[: max(0, self._limit - len(after))]
        self.text = before + after
        self.move(len(before))

    def move(self, caret: int, select: bool = False) -> None:
        self.caret = caret
        if not select:
            self.anchor = caret

    def point(self, x: int, size: int, select: bool = False) -> None:
        """Moves the caret to `x` pixels along the line."""
        if not self.composition:
            nearest = min(self._stops(), key=lambda i: abs(self.shown._replace(caret=i).caret_x(size) - x))
            self.move(nearest, select)

    def press(self, event: pygame.Event) -> None:
        # Windows reports AltGr, which types Polish letters, as Ctrl and Alt.
        command = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT
        by_word = bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_ALT))
        shift = bool(event.mod & pygame.KMOD_SHIFT)
        selected = self.anchor != self.caret
        match event.key:
            case pygame.K_a if command:
                self.anchor, self.caret = 0, len(self.text)
            case pygame.K_c | pygame.K_INSERT if command:
                self._copy()
            case pygame.K_x if command:
                if self._copy():
                    self._erase()
            case pygame.K_v if command:
                self._paste()
            case pygame.K_INSERT if shift:
                self._paste()
            case pygame.K_BACKSPACE | pygame.K_DELETE:
                if not selected:
                    self.caret = self._next(event.key == pygame.K_DELETE, by_word)
                self._erase()
            case pygame.K_LEFT | pygame.K_RIGHT:
                forward = (event.key == pygame.K_RIGHT) != bidi.is_right_to_left(self.shown.line)
                if event.mod & pygame.KMOD_GUI:
                    self.move(len(self.text) * forward, shift)
                elif selected and not shift:
                    self.move(self._selection[forward])
                else:
                    self.move(self._next(forward, by_word), shift)
            case pygame.K_HOME:
                self.move(0, shift)
            case pygame.K_END:
                self.move(len(self.text), shift)

    @property
    def _selection(self) -> tuple[int, int]:
        return min(self.anchor, self.caret), max(self.anchor, self.caret)

    def _stops(self) -> list[int]:
        """Where the caret may stand, which is never between a letter and its accent."""
        letters = (i for i, character in enumerate(self.text) if not unicodedata.combining(character))
        return [0, *letters, len(self.text)]

    def _next(self, forward: bool, by_word: bool) -> int:
        stops = [word.start() for word in re.finditer(r"\S+", self.shown.line)] if by_word else self._stops()
        if forward:
            return min((stop for stop in stops if stop > self.caret), default=len(self.text))
        return max((stop for stop in stops if stop < self.caret), default=0)

    def _erase(self) -> None:
        start, end = self._selection
        self.text = self.text[:start] + self.text[end:]
        self.move(start)

    def _copy(self) -> bool:
        start, end = self._selection
        return start < end and not self._secret and clipboard.copy(self.text[start:end])

    def _paste(self) -> None:
        pasted = clipboard.paste()
        if pasted := pasted.strip() if self._secret or not self.text else pasted:
            self.insert(pasted)
