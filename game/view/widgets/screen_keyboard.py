"""The keyboard on the screen, with which a gamepad types into any line of text."""

from functools import partial

import pygame

from game.view import palette
from game.view.hud.cards import BODY, LEAD, MARGIN, Card, Gui
from game.view.input.gamepad import button_label, button_of
from game.view.text.language import _

_LOWER = "1234567890-", "qwertyuiop/", "asdfghjkl:@", "zxcvbnm,.?!"
_UPPER = "#$%^&*()[]_", "QWERTYUIOP+", "ASDFGHJKL;=", "ZXCVBNM<>'\""
_KEY, _PAD, _FOOT = 36, 8, 24
_COLUMNS = len(_LOWER[0])
_WIDTH, _HEIGHT = _COLUMNS * _KEY + 2 * _PAD, len(_LOWER) * _KEY + _PAD + _FOOT + 2
_MOVES = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
_EDITS = {"x": pygame.K_BACKSPACE, "lb": pygame.K_LEFT, "rb": pygame.K_RIGHT, "start": pygame.K_RETURN}


class ScreenKeyboard:
    def __init__(self, field: pygame.Rect | None, pad_name: str) -> None:
        self.is_open = True
        self._field, self._pad_name = field, pad_name
        self._rows: tuple[str, ...] = _LOWER
        self._column, self._row = 0, 1
        self._gui: tuple[tuple[int, int], Gui] | None = None

    @property
    def selected(self) -> str:
        return self._rows[self._row][self._column]

    def translate(self, event: pygame.Event) -> pygame.Event | None:
        """What the scene gets in place of `event`. A real key or a click puts this keyboard away."""
        if event.type not in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            return event
        if not (button := button_of(event)):
            self.is_open = False
            return event
        self.is_open = button not in ("b", "start")
        if button == "b" and not self._field:
            return event  # the chat closes too, so that a slip in a fight costs one press
        if button in _EDITS:
            return pygame.Event(pygame.KEYDOWN, key=_EDITS[button], mod=0)
        if button in ("a", "y"):
            return pygame.Event(pygame.TEXTINPUT, text=self.selected if button == "a" else " ")
        if button == "lt":
            self._rows = _UPPER if self._rows is _LOWER else _LOWER
        across, down = _MOVES.get(event.key, (0, 0))
        self._column, self._row = (self._column + across) % _COLUMNS, (self._row + down) % len(_LOWER)
        return None

    def draw(self, surface: pygame.Surface) -> None:
        if not self._gui or self._gui[0] != surface.size:
            self._gui = surface.size, Gui(surface.size)
        gui, label = self._gui[1], partial(button_label, pad_name=self._pad_name)
        hint = _("{x} erase  ·  {y} space  ·  {lt} capitals  ·  {start} done  ·  {b} close")
        hint = hint.format_map({button: label(button) for button in ("x", "y", "lt", "start", "b")})
        card = gui.card(_paint, self._rows, self.selected, hint)
        if not self._field:
            gui.lay(card, (gui.width - MARGIN, gui.height - MARGIN), "bottomright")
        elif self._field.bottom / gui.scale + _HEIGHT + 2 * MARGIN <= gui.height:
            gui.lay(card, (gui.width / 2, self._field.bottom / gui.scale + MARGIN), "midtop")
        else:
            gui.lay(card, (gui.width / 2, self._field.top / gui.scale - MARGIN), "midbottom")
        gui.draw(surface)


def _paint(gui: Gui, rows: tuple[str, ...], selected: str, hint: str) -> Card:
    card = gui.panel(_WIDTH, _HEIGHT, radius=12, rim=palette.GOLD)
    for row, characters in enumerate(rows):
        for column, character in enumerate(characters):
            x, y = _PAD + column * _KEY, _PAD + row * _KEY
            lit = character == selected
            face, ink = (palette.GOLD, palette.INK) if lit else (palette.PANEL, palette.PAPER)
            card.plate((x + 2, y + 2, _KEY - 4, _KEY - 4), face, 6)
            card.write(character, (x + _KEY / 2, y + _KEY / 2 - 1), LEAD, ink, "center")
    middle_of_foot = _WIDTH / 2, _HEIGHT - _FOOT / 2 - 3
    card.write(hint, middle_of_foot, BODY - 1.5, palette.MUTED, "center", room=_WIDTH - 12)
    return card
