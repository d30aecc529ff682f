"""The owner's screen for the next matches: the playlist, the limits and the bots."""

from functools import partial
from pathlib import Path
from typing import Any

import pygame
from msgspec.structs import replace

from game.client.party import Party
from game.common.choices import Level
from game.messages.party import LONGEST_PLAYLIST
from game.sim.catalogue import RULE_SETS, own_folder
from game.view import palette
from game.view.app import App
from game.view.hud.score_bar import clock_text
from game.view.scenes.arena_choice import ArenaChooser
from game.view.scenes.gallery import Exhibit, own_arenas
from game.view.scenes.menu import Choice, Menu, button_row, centred_panel, form_row
from game.view.scenes.party.own_files import open_folder, own_files
from game.view.settings import MOST_BOTS
from game.view.text.language import _
from game.view.text.names import arena_name, level_name, mode_name, mode_summary
from game.view.widgets.controls import Button, Chooser, on_off
from game.view.widgets.listing import Listing
from game.view.widgets.page import Box, Label, Page

_SCORES = 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100
_MINUTES = 1, 2, 3, 4, 5, 8, 10, 15, 20, 30
_FORM, _PITCH = 440, 42

_Entry = tuple[str, str]  # a mode and an arena, each a built-in name, a path, or a name that the server has


class MatchSettings(Menu):
    """Each change is sent at once. The screen keeps its own copy, so a late answer cannot undo a click."""

    def __init__(self, app: App, party: Party) -> None:
        super().__init__(app)
        self._party, self._settings = party, party.settings
        self._read_folder()
        paths = {name: path for path, name in (self._own_modes | self._own_arenas).items()}
        entries = [(paths.get(e.mode, e.mode), paths.get(e.arena, e.arena)) for e in party.settings.playlist]
        # The server starts a new playlist from its top, so the next match goes there.
        self._playlist = entries[party.state.upcoming :] + entries[: party.state.upcoming]
        self._index = 0  # of the entry that the Mode and Arena rows change
        self._chose_bots = False

    def build(self, page: Page) -> None:
        inside = x, y, width, _height = centred_panel(page, 880, 516, _("Match settings"))
        self._lay_out_form(page, (x, y, _FORM, 0))
        self._lay_out_playlist(page, (x + _FORM + 20, y, width - _FORM - 20, 7 * _PITCH - 6))
        note = mode_summary(self._playlist[self._index][0])
        if self._playlist[self._index][0] == "classic":
            note = _("Classic has no limits, and goes on until you end the match.")
        elif self._settings.against_bots:
            note += " " + _("All against bots counts only in a mode with teams.")
        self._note = Label(page, (x, y + 7 * _PITCH, width, 22), note, 15, palette.PAPER, "centre")
        where = _("Put your own rule sets (.toml) and arenas (.txt) in {folder}").format(folder=own_folder())
        below = x, y + 7 * _PITCH + 24, width, 58
        self._where = Label(page, below, where, 13, palette.MUTED, "centre")
        self._error = Label(page, below, "", 14, palette.ORANGE, "centre")
        button_row(
            page, inside, [Choice(_("Done"), self.back, "primary"), Choice(_("Open folder"), self._open)]
        )

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.WINDOWFOCUSGAINED:  # files may have been added or edited meanwhile
            self._read_folder()
            self._send_playlist(self._playlist, self._index)
        super().handle(event)
        if self.app.top is self and (self._listing.selected or 0) != self._index:
            self._index = self._listing.selected or 0
            self.rebuild()

    def update(self, dt: float) -> None:
        if not self._chose_bots and (bots := self._party.settings.bots) != self._settings.bots:
            self._settings = replace(self._settings, bots=bots)  # the server has fitted it to the teams
            self.rebuild()
        super().update(dt)
        if self.app.top is self and not self._party.is_owner:
            self.back()

    def _read_folder(self) -> None:
        self._own_modes, self._own_arenas = own_files(".toml"), own_files(".txt")
        self._titles = {exhibit.key: exhibit.title for exhibit in own_arenas()}

    def _lay_out_form(self, page: Page, area: Box) -> None:
        row, settings = partial(form_row, page, area, share=0.34, pitch=_PITCH), self._settings
        mode, arena = self._playlist[self._index]
        modes = {each: self._mode_name(each) for each in (*RULE_SETS, *self._own_modes, mode)}
        self._mode = Chooser(*row(0, _("Mode")), modes, mode, self._change_entry)
        chosen = Exhibit(arena, self._arena_name(arena))
        self._arena = ArenaChooser(self.app, *row(1, _("Arena")), mode, chosen, self._change_entry)
        scores = sorted({0, *_SCORES, settings.score_limit})
        times = sorted({0, *(60 * minutes for minutes in _MINUTES), settings.time_limit})
        bots = sorted({*range(min(self._party.state.size, MOST_BOTS + 1)), settings.bots})
        usual = _("The mode's own")
        rows: list[tuple[str, str, dict[Any, str]]] = [
            (_("Score limit"), "score_limit", {score: str(score) if score else usual for score in scores}),
            (_("Time limit"), "time_limit", {time: clock_text(time) if time else usual for time in times}),
            (_("Bots"), "bots", {count: str(count) for count in bots}),
            (_("Bot level"), "bot_level", {level: level_name(level) for level in Level}),
            (_("All against bots"), "against_bots", {**on_off()}),
        ]
        for index, (caption, name, options) in enumerate(rows, 2):
            Chooser(*row(index, caption), options, getattr(settings, name), partial(self._change, name))

    def _lay_out_playlist(self, page: Page, area: Box) -> None:
        x, y, width, height = area
        columns = {_("Playlist"): 0.52, _("Arena"): 0.48}
        box = x, y, width, height - _PITCH
        self._listing = Listing[int](page, box, _("Playlist"), columns, lambda _index: page.focus(self._mode))
        rows = {
            index: (f"{index + 1}. {self._mode_name(mode)}", self._arena_name(arena))
            for index, (mode, arena) in enumerate(self._playlist)
        }
        self._listing.set_rows(rows)
        if self._index:  # the first row is selected as it is
            self._listing.select(self._index)
        half = width / 2 - 4
        Button(page, (x, y + height - 36, half, 36), _("Add a match"), self._add, size=15)
        Button(page, (x + half + 8, y + height - 36, half, 36), _("Remove"), self._remove, size=15)

    def _mode_name(self, mode: str) -> str:
        return self._own_modes.get(mode) or mode_name(Path(mode).name)

    def _arena_name(self, arena: str) -> str:
        return self._titles.get(arena) or arena_name(Path(arena).name)

    def _change(self, name: str, value: Any) -> None:
        self._settings = replace(self._settings, **{name: value})
        self._chose_bots |= name == "bots"
        self._party.configure(**{name: value})
        self.rebuild()
        if name == "against_bots" and value and self._mode.value == "deathmatch":  # Teams is that with sides
            self._mode.value = "teams"
            self._change_entry("teams")

    def _change_entry(self, _value: str) -> None:
        playlist = list(self._playlist)
        playlist[self._index] = self._mode.value, self._arena.value
        self._send_playlist(playlist, self._index)

    def _add(self) -> None:
        if len(self._playlist) < LONGEST_PLAYLIST:
            self._send_playlist([*self._playlist, self._playlist[self._index]], len(self._playlist))
        else:
            self._show_error(_("A playlist holds up to {count} matches.").format(count=LONGEST_PLAYLIST))

    def _remove(self) -> None:
        if rest := [entry for index, entry in enumerate(self._playlist) if index != self._index]:
            self._send_playlist(rest, min(self._index, len(rest) - 1))
        else:
            self._show_error(_("A playlist needs at least one match."))

    def _send_playlist(self, playlist: list[_Entry], index: int) -> None:
        """After an error the rows stay as they are, so that the next click steps past the wrong file."""
        try:
            self._party.configure(playlist=playlist)
        except ValueError as error:
            cause = str(error).replace(str(own_folder()), own_folder().name)
            self._show_error(_("The settings stay as they were ({cause}).").format(cause=cause))
            return
        if {mode for mode, _arena in playlist} != {mode for mode, _arena in self._playlist}:
            self._settings = replace(self._settings, score_limit=0)  # as the server does
        self._playlist, self._index = playlist, index
        self.rebuild()

    def _open(self) -> None:
        try:
            open_folder()
        except OSError as error:
            words = _("The folder {folder} could not be opened: {cause}")
            self._show_error(words.format(folder=own_folder(), cause=error.strerror or error))

    def _show_error(self, message: str) -> None:
        if not self._showing:  # the gallery has just closed, so the page is about to be laid out again
            self.app.notices.add(message)
        self._where.set("")
        self._error.set(message)
        self.app.sound.play("refused")
