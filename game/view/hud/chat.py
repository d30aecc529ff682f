"""The chat log and its input line, at the bottom left."""

import functools
import itertools
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import pygame

from game.client.connection import CHAT_LINES, ChatLine
from game.client.player import Player
from game.common.phrases import N_
from game.common.text import CHAT_LIMIT, skeleton
from game.view import palette, text
from game.view.hud.cards import BODY, MARGIN, SMALL, Card, Gui
from game.view.input import pointer
from game.view.input.bindings import Action, Bindings
from game.view.input.gamepad import ask_for_screen_keyboard, is_button
from game.view.input.line_editor import LineEditor, Shown
from game.view.sound import Sound
from game.view.text import bidi
from game.view.text.language import _
from game.view.text.sentences import translate_sentence

WIDTH = 300
_ROW, _HINT, _INPUT = 18, 16, 26
_ROWS_OPEN, _ROWS_CLOSED = 8, 5
_SCROLLS = {pygame.K_PAGEUP: 4, pygame.K_UP: 1, pygame.K_DOWN: -1, pygame.K_PAGEDOWN: -4}  # lines
_LIFE = 10.0  # seconds for which a line shows while the chat is closed
_FEATURES = {
    "chat": N_("chat"),
    "names": N_("names"),
    "encryption": N_("encryption"),
    "resuming": N_("reconnecting"),
    "rooms": N_("rooms"),
}


class _Row(NamedTuple):
    """One row of a wrapped line. Only its first has the speaker."""

    speaker: str
    words: str
    line: ChatLine


class Chat:
    def __init__(self, player: Player, bindings: Bindings, sound: Sound) -> None:
        self.editor: LineEditor | None = None
        self.notices: list[str] = []  # what the server said in the last update
        self._player = player
        self._bindings = bindings
        self._sound = sound
        self._to_team = False
        self._log: deque[tuple[float, ChatLine]] = deque(maxlen=CHAT_LINES)
        self._newest: ChatLine | None = None
        # A mute holds for both, since a name can be changed and an identity costs nothing.
        self._muted_tags: set[str] = set()
        self._muted_names: set[str] = set()  # as skeletons, so that look-alikes are included
        self._clicked: ChatLine | None = None
        self._now = 0.0
        self._scrolled = 0  # lines back from the newest
        self._speakers: list[tuple[pygame.Rect, ChatLine]] = []
        if lacking := [_(_FEATURES[name]) for name in player.connection.unavailable]:
            self.tell(_("Unavailable on this server: {features}.").format(features=_(", ").join(lacking)))

    def handle(self, event: pygame.Event) -> bool:
        if self.editor and is_button(event, "a"):
            ask_for_screen_keyboard()
        if self.editor:
            return self._edit(self.editor, event)
        action = self._bindings.pressed(event)
        if action not in (Action.CHAT, Action.TEAM_CHAT):
            return False
        self.open(to_team=action is Action.TEAM_CHAT)
        return True

    def open(self, to_team: bool = False) -> None:
        if not self._player.connection.can_chat:
            self.tell(_("This server has no chat."))
        elif not self.editor:
            self.editor, self._to_team = LineEditor(CHAT_LIMIT), to_team and self._has_team
            self._clicked = None
            self.editor.focus()
            if self._bindings.gamepad:
                ask_for_screen_keyboard()

    def close(self) -> None:
        if self.editor:
            self.editor.blur()
        self.editor, self._scrolled = None, 0

    def tell(self, words: str) -> None:
        """Shows a line to this player alone."""
        self._log.append((self._now, ChatLine("", words)))

    def update(self, dt: float) -> None:
        self._now += dt
        self.notices = []
        if self.editor:
            self.editor.end_frame()
        lines = self._player.connection.lines
        if not lines or lines[-1] is self._newest:
            return
        start = lines.index(self._newest) + 1 if self._newest and self._newest in lines else 0
        self._newest = lines[-1]
        heard = [_translated(line) for line in list(lines)[start:] if self._hears(line)]
        self._log.extend((self._now, line) for line in heard)
        self.notices = [line.text for line in heard if not line.name]
        if self._scrolled:  # what is being read stays where it is
            self._scroll(len(heard))
        if heard:
            self._sound.play("chat")

    def lay_out(self, gui: Gui, width: float) -> None:
        bottom, rows = gui.height - MARGIN, self._rows(gui, width - 16)
        cards = [gui.card(_paint_row, row, not self.editor) for row in rows]
        if self.editor:
            self._lay_input(gui, self.editor, width)
            bottom -= _INPUT + 3
            back = gui.card(Gui.panel, width, sum(card.height for card in cards) + _HINT + 7)
            gui.lay(back, (MARGIN, bottom), "bottomleft")
            gui.lay(gui.card(_paint_hint, self._hint(), width), (MARGIN, bottom - 3), "bottomleft")
            bottom -= _HINT + 3
        self._speakers = []
        for row, card in zip(rows, cards, strict=True):
            rect = gui.lay(card, (MARGIN, bottom), "bottomleft")
            bottom -= card.height
            if row.line.name:
                self._speakers.append((rect, row.line))

    @property
    def _has_team(self) -> bool:
        return bool(self._player.me and self._player.me.team)

    def _edit(self, line: LineEditor, event: pygame.Event) -> bool:
        if line.takes(event):
            return True
        if event.type == pygame.MOUSEWHEEL:
            self._scroll(event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN:
            lines = [said for rect, said in self._speakers if rect.collidepoint(event.pos)]
            if lines and event.button == pygame.BUTTON_LEFT and not line.text:
                self._clicked = lines[0]
                line.insert(f"/mute {lines[0].name}")  # a name may be in a script that the player cannot type
        elif event.type == pygame.KEYDOWN:
            self._press(line, event)
        else:
            return False
        return True

    def _press(self, line: LineEditor, event: pygame.Event) -> None:
        match event.key:
            case pygame.K_RETURN | pygame.K_KP_ENTER:
                self.close()
                self._send(line.text.strip())
            case pygame.K_ESCAPE:
                self.close()
            case pygame.K_TAB:
                self._to_team = not self._to_team and self._has_team
            case key if key in _SCROLLS:
                self._scroll(_SCROLLS[key])
            case _:
                line.press(event)

    def _send(self, words: str) -> None:
        command, _space, name = words.partition(" ")
        match command.lower().replace("／", "/"):  # as a Chinese input method may type it
            case "/help":
                self.tell(_("/mute NAME hides someone's lines from you, and /unmute shows everyone's again."))
                self._player.say(words)
            case "/mute":
                self._mute(name.strip())
            case "/unmute":
                self._muted_tags.clear()
                self._muted_names.clear()
                self.tell(_("Nobody is muted now."))
            case _:
                self._player.say(words, self._to_team)

    def _mute(self, name: str) -> None:
        key = skeleton(name)
        # The line that was clicked, or else the latest under that name, tells who is meant.
        lines = [self._clicked, *(line for _time, line in reversed(self._log))]
        said = next((line for line in lines if line and key and skeleton(line.name) == key), None)
        party = self._player.party
        names = [other.name for other in self._player.others]
        names += [member.name for member in party.members if member is not party.me] if party else []
        if not said and key not in map(skeleton, names):
            self.tell(_("Type /mute and the name of someone here."))
            return
        self._muted_names.add(key)
        if said and said.speaker:
            self._muted_tags.add(said.speaker)
        self._log = deque((entry for entry in self._log if not self._is_muted(entry[1])), CHAT_LINES)
        self.tell(_("{name} is muted. Type /unmute to undo it.").format(name=name))

    def _is_muted(self, line: ChatLine) -> bool:
        return bool(line.name) and (
            line.speaker in self._muted_tags or skeleton(line.name) in self._muted_names
        )

    def _hears(self, line: ChatLine) -> bool:
        """A line under a muted name gives its tag away.

        A muted tag's new name is not learnt in turn, or its owner could silence others by taking their names.
        """
        if (muted := self._is_muted(line)) and line.speaker:
            self._muted_tags.add(line.speaker)
        return not muted

    def _scroll(self, lines: int) -> None:
        self._scrolled = max(0, min(self._scrolled + lines, len(self._log) - 1))

    def _hint(self) -> str:
        if self._scrolled:
            return _("Newer lines below: {count}").format(count=self._scrolled)
        return _("Tab: room or team · Click a line to mute") if self._has_team else _("Click a line to mute")

    def _rows(self, gui: Gui, room: float) -> list[_Row]:
        """From the bottom up."""
        most = _ROWS_OPEN if self.editor else _ROWS_CLOSED
        em, rows = round(BODY * gui.scale), list[_Row]()
        for time, line in itertools.islice(reversed(self._log), self._scrolled, None):
            if len(rows) >= most or (not self.editor and self._now - time > _LIFE):
                break
            rows += _wrap(line, _("Team"), em, round(room * gui.scale))[::-1]
        return rows[:most]

    def _lay_input(self, gui: Gui, line: LineEditor, width: float) -> None:
        channel = (_("Team"), palette.FRIEND) if self._to_team else (_("Room"), palette.GOLD)
        card = gui.card(_paint_input, width, *channel, line.shown)
        pointer.place_input_method(gui.lay(card, (MARGIN, gui.height - MARGIN), "bottomleft"))


def _translated(line: ChatLine) -> ChatLine:
    """A line with no speaker is the server's own notice."""
    return line if line.name else replace(line, text=translate_sentence(line.text))


@functools.lru_cache(maxsize=32)
def _wrap(line: ChatLine, team_tag: str, em: int, room: int) -> tuple[_Row, ...]:
    name = f"[{team_tag}] {line.name}" if line.team else line.name
    name = text.fit(name, em, room * 6 // 10)
    label = f":{name}" if bidi.is_right_to_left(name) else f"{name}:"  # either way, the colon is on the right
    speaker = label if line.name else ""
    indent = text.width(speaker, em) + em // 2 if speaker else 0
    rows = text.wrap(line.text, em, room, indent=indent)
    return tuple(_Row("" if index else speaker, words, line) for index, words in enumerate(rows))


def _paint_row(gui: Gui, row: _Row, backed: bool) -> Card:
    indent = gui.measure(row.speaker, BODY) + BODY * 0.4 if row.speaker else 0
    width = indent + gui.measure(row.words, BODY) + 16
    em = round(BODY * gui.scale)
    # A row is taller if its glyphs are, as Arabic and Vietnamese ones can be.
    spill = max(text.render(words, em).height for words in (row.speaker, row.words)) - text.line_height(em)
    height = _ROW + spill / gui.scale
    card = gui.panel(width, height, radius=5) if backed else gui.blank(width, height)
    card.write(row.speaker, (8, height / 2), BODY, palette.FRIEND if row.line.team else palette.GOLD)
    card.write(row.words, (8 + indent, height / 2), BODY, palette.PAPER if row.line.name else palette.MUTED)
    return card


def _paint_hint(gui: Gui, words: str, width: float) -> Card:
    card = gui.blank(width, _HINT)
    card.write(words, (8, _HINT / 2), SMALL, palette.MUTED, room=width - 16)
    return card


def _paint_input(gui: Gui, width: float, channel: str, colour: palette.Colour, shown: Shown) -> Card:
    card = gui.panel(width, _INPUT, palette.NIGHT, rim=colour, radius=8)
    left = card.write(channel, (8, _INPUT / 2), BODY, colour) + 14
    field = card.picture.subsurface(card.pixels((left, 3, width - left - 8, _INPUT - 6)))
    shown.draw(field, round(BODY * gui.scale))
    return card
