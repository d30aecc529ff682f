"""The line of chat that the player is typing."""

import pygame

from game.common.text import CHAT_LIMIT, clean
from game.view import palette, text
from game.view.composition import Composition
from game.view.hud.cards import BODY, Card, Deck
from game.view.palette import Colour

HEIGHT = 26


class Draft:
    def __init__(self) -> None:
        self.before, self.after = "", ""  # either side of the caret
        self.composition = Composition()

    @property
    def text(self) -> str:
        return self.before + self.after

    def insert(self, words: str) -> None:
        # Letters at both ends keep `clean` from trimming a typed space.
        words = clean(f"|{words[:CHAT_LIMIT]}|", 2 * CHAT_LIMIT)[1:-1]
        self.before += words[: CHAT_LIMIT - len(self.text)]

    def press(self, event: pygame.Event) -> None:
        command = event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI) and not event.mod & pygame.KMOD_ALT
        match event.key:
            case pygame.K_v if command:
                self.insert(pygame.scrap.get_text())
            case pygame.K_INSERT if event.mod & pygame.KMOD_SHIFT:
                self.insert(pygame.scrap.get_text())
            case pygame.K_BACKSPACE if command:
                self.before = self.before[: self.before.rstrip().rfind(" ") + 1]
            case pygame.K_BACKSPACE:
                self.before = self.before[:-1]
            case pygame.K_DELETE:
                self.after = self.after[1:]
            case pygame.K_LEFT:
                self._move(max(0, len(self.before) - 1))
            case pygame.K_RIGHT:
                self._move(len(self.before) + 1)
            case pygame.K_HOME:
                self._move(0)
            case pygame.K_END:
                self._move(len(self.text))

    def _move(self, caret: int) -> None:
        self.before, self.after = self.text[:caret], self.text[caret:]


def paint_draft(deck: Deck, width: float, channel: str, colour: Colour, parts: tuple[str, str, str]) -> Card:
    """`parts` are the text before the caret, the input method's composition, and the text after."""
    card = deck.blank(width, HEIGHT)
    card.back(palette.NIGHT, border=colour)
    left = card.write(channel, (8, HEIGHT / 2), BODY, colour) + 14
    field = card.picture.subsurface(card.pixels((left, 3, width - left - 8, HEIGHT - 6)))
    em, stroke = round(BODY * deck.scale), max(1, round(1.5 * deck.scale))
    face = text.font(em)
    start, caret = face.size(parts[0])[0], face.size(parts[0] + parts[1])[0]
    shift = min(0, field.width - 2 * stroke - caret)  # a long line scrolls to keep the caret in sight
    top = (field.height + text.line_height(em)) // 2 - face.get_height()
    inks = palette.PAPER, palette.GOLD, palette.PAPER
    for part, x, ink in zip(parts, (0, start, caret), inks, strict=True):
        if face.size(part)[0]:
            field.blit(face.render(part, True, ink), (shift + x, top))
    pygame.draw.rect(field, palette.GOLD, (shift + start, field.height - stroke, caret - start, stroke))
    pygame.draw.rect(field, palette.WHITE, (shift + caret, 2 * stroke, stroke, field.height - 4 * stroke))
    return card
