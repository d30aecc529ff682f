"""A server's rooms."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from game.client.player import Player
from game.common.text import ROOM_LIMIT
from game.view.scenes.menu import Choice, Menu, Prompt, button_row, centred_panel
from game.view.text.language import _
from game.view.text.names import arena_name, mode_name
from game.view.widgets.listing import Listing
from game.view.widgets.page import Page

_REFRESH = 2.0  # seconds


@dataclass(eq=False)
class Rooms(Menu):
    player: Player
    join: Callable[[str, bool, bool], None]  # takes a room or nothing for any, `watch` and `private`
    leave: Callable[[], None]
    _refresh_in = _REFRESH

    def build(self, page: Page) -> None:
        heading = _("Rooms on {server}").format(server=self.player.connection.server_name)
        inside = x, y, width, height = centred_panel(page, 900, 450, heading)
        columns = {_("Room"): 0.36, _("Mode"): 0.24, _("Arena"): 0.28, _("Players"): 0.12}
        empty = _("No room is open yet. Quick join opens one.")
        self._list = Listing[str](page, (x, y, width, height - 58), _("Rooms"), columns, self._enter, empty)
        choices = [
            Choice(_("Quick join"), partial(self._enter, ""), "primary"),
            Choice(_("Join"), lambda: self._enter(self._list.selected or "")),
            Choice(_("Watch"), lambda: self.join(self._list.selected or "", True, False)),
            Choice(_("New room"), self._create),
            Choice(_("Private room"), partial(self.join, "", False, True)),
            Choice(_("Back"), self.back),
        ]
        button_row(page, inside, choices)
        page.focus(page.controls[1])
        self._fill()

    def back(self) -> None:
        self.leave()

    def update(self, dt: float) -> None:
        super().update(dt)
        self._refresh_in -= dt
        if self._refresh_in <= 0:
            self._refresh_in = _REFRESH
            self.player.list_rooms()
        if self._listed is not self.player.rooms:
            self._fill()

    def _fill(self) -> None:
        self._listed = self.player.rooms
        rows = {
            r.name: (r.name, mode_name(r.mode), arena_name(r.arena), f"{r.players} / {r.size}")
            for r in self._listed or ()
        }
        self._list.set_rows(rows)

    def _enter(self, room: str) -> None:
        self.join(room, False, False)

    def _create(self) -> None:
        message = _("Friends will find it in this list. The server chooses its mode and arena.")
        self.app.push(Prompt(self.app, _("New room"), message, _("Room name"), ROOM_LIMIT, self._enter))
