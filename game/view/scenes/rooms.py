"""A server's rooms."""

from collections.abc import Callable
from functools import partial

from game.client.player import Player
from game.common.text import ROOM_LIMIT
from game.view.app import App
from game.view.scenes.menu import Choice, Menu, Prompt, button_row, centred_panel
from game.view.text.language import _
from game.view.text.names import arena_name, mode_name
from game.view.widgets.listing import Listing
from game.view.widgets.page import Page

_REFRESH = 2.0  # seconds


class Rooms(Menu):
    def __init__(
        self, app: App, player: Player, join: Callable[[str, bool], None], leave: Callable[[], None]
    ) -> None:
        """`join` takes a room, or nothing for any, and whether to watch."""
        super().__init__(app)
        self._player = player
        self._join = join
        self._leave = leave
        self._refresh_in = _REFRESH

    def build(self, page: Page) -> None:
        heading = _("Rooms on {server}").format(server=self._player.connection.server_name)
        inside = x, y, width, height = centred_panel(page, 800, 450, heading)
        columns = {_("Room"): 0.36, _("Mode"): 0.24, _("Arena"): 0.28, _("Players"): 0.12}
        empty = _("No room is open yet. Quick join opens one.")
        self._list = Listing[str](page, (x, y, width, height - 58), _("Rooms"), columns, self._enter, empty)
        choices = [
            Choice(_("Quick join"), partial(self._enter, ""), "primary"),
            Choice(_("Join"), lambda: self._enter(self._list.selected or "")),
            Choice(_("Watch"), lambda: self._join(self._list.selected or "", True)),
            Choice(_("New room"), self._create),
            Choice(_("Back"), self.back),
        ]
        button_row(page, inside, choices)
        page.focus(page.controls[1])
        self._fill()

    def back(self) -> None:
        self._leave()

    def update(self, dt: float) -> None:
        super().update(dt)
        self._refresh_in -= dt
        if self._refresh_in <= 0:
            self._refresh_in = _REFRESH
            self._player.list_rooms()
        if self._listed is not self._player.rooms:
            self._fill()

    def _fill(self) -> None:
        self._listed = self._player.rooms
        self._list.set_rows(
            {
                room.name: (
                    room.name,
                    mode_name(room.mode),
                    arena_name(room.arena),
                    f"{room.players} / {room.size}",
                )
                for room in self._listed or ()
            }
        )

    def _enter(self, room: str) -> None:
        self._join(room, False)

    def _create(self) -> None:
        message = _("Friends will find it in this list. The server chooses its mode and arena.")
        self.app.push(Prompt(self.app, _("New room"), message, _("Room name"), ROOM_LIMIT, self._enter))
