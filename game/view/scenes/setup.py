"""Choosing a match, for Play and for Host."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from game.bots import Level
from game.common.files import FileError
from game.common.text import ROOM_LIMIT, clean
from game.messages import LONGEST_PASSWORD
from game.sim.catalogue import ARENAS, RULE_SETS, load_arena
from game.view import palette
from game.view.app import App
from game.view.scenes.arena_choice import ArenaChooser, remembered_arena, summary_of
from game.view.scenes.backdrop import Backdrop
from game.view.scenes.client import ClientScene
from game.view.scenes.destination import Destination, OwnServer
from game.view.scenes.dojo import offer_dojo
from game.view.scenes.help import when_briefed
from game.view.scenes.join import Join
from game.view.scenes.menu import Choice, Menu, button_row, form_row
from game.view.scenes.party.own_files import own_files
from game.view.scenes.preferences import with_name
from game.view.settings import MOST_BOTS
from game.view.text.language import _
from game.view.text.names import level_name, mode_name
from game.view.widgets.controls import Chooser
from game.view.widgets.entry import Entry
from game.view.widgets.page import HEIGHT, Box, Label, Page

_SIZES = (2, 4, 6, 8, 12, 16, 24, 32, 64)
_PITCH = 42


def play(app: App, bot_files: tuple[Path, ...] = ()) -> None:
    if app.settings.dojo:
        own = OwnServer(_match_arguments(app), bot_files=bot_files)
        app.push(ClientScene(app, Destination(own=own, briefing=True)))
    else:
        offer_dojo(app, partial(play, app, bot_files))


def _match_arguments(app: App) -> tuple[str, ...]:
    settings, chosen = app.settings, remembered_arena(app).key
    arena = [f"--arena={chosen}"] if chosen else []
    return (f"--mode={settings.mode}", f"--bots={settings.bots}", f"--bot-level={settings.bot_level}", *arena)


class _HostScene(ClientScene):
    """A party opens on a built-in arena, so one of the host's own is sent up once it has opened."""

    _sent = False

    def update_covered(self, dt: float) -> None:
        super().update_covered(dt)
        if not self._sent and self.player and self.player.party:
            self._sent = True
            if (arena := remembered_arena(self.app).key) not in ("", *ARENAS):
                self.player.party.configure(arena=arena)


@dataclass(eq=False)
class _Setup(Menu):
    """The match behind the panel shows the mode and arena that are chosen."""

    backdrop: Backdrop
    _bot_files: tuple[Path, ...] = ()  # never saved: a file runs only when it has just been chosen

    def dim_background(self, surface: object) -> None: ...

    def _panel(self, page: Page, height: float, heading: str) -> Box:
        top = (HEIGHT - height) / 2
        page.panel((24, top, 450, height), heading)
        return 48, top + 68, 402, height - 86

    def _own_bot_row(self, row: tuple[Page, Box, str], files: dict[str, str]) -> None:
        options = {(): _("Nobody")} | {(Path(path),): name for path, name in files.items()}
        self._bot_files = self._bot_files if self._bot_files in options else ()
        Chooser(*row, options, self._bot_files, partial(setattr, self, "_bot_files"))


class PlaySetup(_Setup):
    def build(self, page: Page) -> None:
        bots = own_files(".py")
        extra = _PITCH + 4 if bots else 0
        inside = x, y, width, _height = self._panel(page, 380 + extra, _("Play against bots"))
        row = partial(form_row, page, inside, share=0.32, pitch=_PITCH + 4)
        self._match_rows(row)
        if bots:
            self._own_bot_row(row(4, _("Your bot")), bots)
        summary = summary_of(self.app.settings.mode, remembered_arena(self.app))
        self._summary = Label(page, (x, y + 186 + extra, width, 52), summary, 15, palette.MUTED, "centre")
        button_row(page, inside, [Choice(_("Play"), self._play, "primary"), Choice(_("Back"), self.back)])

    def _match_rows(self, row: Callable[[int, str], tuple[Page, Box, str]]) -> None:
        app, settings = self.app, self.app.settings

        def add(index: int, caption: str, name: str, options: dict[Any, str]) -> None:
            Chooser(*row(index, caption), options, getattr(settings, name), partial(self._choose, name))

        add(0, _("Mode"), "mode", {mode: mode_name(mode) for mode in RULE_SETS})
        ArenaChooser(app, *row(1, _("Arena")), settings.mode, remembered_arena(app), self._choose_arena)
        add(2, _("Bots"), "bots", {count: str(count) for count in range(MOST_BOTS + 1)})
        add(3, _("Bot level"), "bot_level", {level.value: level_name(level) for level in Level})

    def _choose(self, name: str, value: Any) -> None:
        settings = self.app.settings
        setattr(settings, name, value)
        arena = remembered_arena(self.app)
        self.backdrop.play(settings.mode, arena.key)
        self._summary.set(summary_of(settings.mode, arena))
        if name == "mode":  # the arenas come in another order
            self.rebuild()

    def _choose_arena(self, arena: str) -> None:
        """The row stays on a wrong file, so that the next click steps past it."""
        try:
            if arena:
                load_arena(arena)
        except FileError as error:
            self.app.notices.add(str(error).replace(arena, Path(arena).name))
        else:
            self._choose("arena", Path(arena).name)

    def _play(self) -> None:
        self.app.pop()
        play(self.app, self._bot_files)


class HostSetup(_Setup):
    _size, _password, _port = 8, "", ""

    def build(self, page: Page) -> None:
        bots = own_files(".py")
        extra = _PITCH if bots else 0
        inside = x, y, width, _height = self._panel(page, 410 + extra, _("Host a game"))
        words = _("You choose the mode, the arena and the bots in the lobby, where your friends gather.")
        Label(page, (x, y - 4, width, 64), words, 16)
        row = partial(form_row, page, (x, y + 68, width, 0), share=0.32, pitch=_PITCH)
        sizes = {size: _("Up to {count} players").format(count=size) for size in _SIZES}
        Chooser(*row(0, _("Size")), sizes, self._size, partial(setattr, self, "_size"))
        keep_password, keep_port = partial(setattr, self, "_password"), partial(setattr, self, "_port")
        password, start = row(1, _("Password")), self._start
        Entry(*password, self._password, LONGEST_PASSWORD, keep_password, start, hint=_("None"), secret=True)
        Entry(*row(2, _("Port")), self._port, 5, keep_port, start, hint=_("Automatic"))
        if bots:
            self._own_bot_row(row(3, _("Your bot")), bots)
        note = _(
            "People on your network can walk in, unless you set a password. "
            "Anyone else needs your invite or that password."
        )
        Label(page, (x, y + 70 + 3 * _PITCH + extra, width, 72), note, 14, palette.MUTED)
        button_row(page, inside, [Choice(_("Start"), self._start, "primary"), Choice(_("Back"), self.back)])
        page.focus(page.controls[-2])

    def _start(self) -> None:
        typed = self._port.strip() or "0"
        if typed.isdecimal() and int(typed) < 2**16:
            when_briefed(self.app, partial(with_name, self.app, partial(self._host, int(typed))))
        else:
            self.app.notices.add(_("A port is a number up to 65535."))

    def _host(self, port: int) -> None:
        settings = self.app.settings
        name = clean(_("{name}'s game").format(name=settings.name), ROOM_LIMIT)
        arguments = (*_match_arguments(self.app), f"--room-size={self._size}", f"--name={name}")
        own = OwnServer(
            arguments, True, port, lambda: self.app.push(Join(self.app, private=True)), self._bot_files
        )
        destination = Destination(own=own, password=self._password)
        self.app.push(_HostScene(self.app, destination))
