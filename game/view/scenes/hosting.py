"""What the window does for a player whose own server is open to others."""

from collections.abc import Callable

from game.client.discovery import PORTS
from game.client.interfaces import lan_addresses
from game.client.local_server import LocalServer
from game.client.player import Player
from game.view import palette
from game.view.app import App
from game.view.input import clipboard
from game.view.scenes.menu import Choice, Dialog, Menu, button_row, centred_panel
from game.view.scenes.outcomes import grouped
from game.view.text.language import _
from game.view.widgets.controls import Button
from game.view.widgets.page import Label, Page
from net import Address

_POLL_INTERVAL = 2.0  # seconds between requests for the list of rooms, which tells of guests elsewhere


class Hosting:
    def __init__(self, app: App, player: Player, server: LocalServer, invited: bool = False) -> None:
        self._app = app
        self._player = player
        self.server = server
        self._invited = invited
        self._poll_in = 0.0

    @property
    def guests(self) -> int:
        """The number of other people who are playing on the server."""
        player = self._player
        elsewhere = (room for room in player.rooms or () if room.name != player.connection.room)
        return sum(not other.bot for other in player.others) + sum(room.players for room in elsewhere)

    def update(self, dt: float) -> None:
        if not self._invited:
            self.invite()
        self._poll_in -= dt
        if self._poll_in <= 0:
            self._poll_in = _POLL_INTERVAL
            self._player.list_rooms()

    def invite(self) -> None:
        self._invited = True
        self._app.push(Invitation(self._app, self))

    def confirm(self, action: Callable[[], None]) -> None:
        """Runs an action that stops the server, after asking if any guests are on it."""
        if self.guests:
            self._app.push(QuitOnGuests(self._app, self.guests, action))
        else:
            action()


class QuitOnGuests(Dialog):
    def __init__(self, app: App, guests: int, action: Callable[[], None]) -> None:
        message = _("You are the host, so the game ends for everyone if you leave. Guests playing: {count}.")
        choices = [Choice(_("Stay"), app.pop, "primary"), Choice(_("End the game"), action, "danger")]
        super().__init__(app, _("End the game for your guests?"), message.format(count=guests), choices)


class Invitation(Menu):
    """What friends need to join. It closes when one arrives, since the match then runs."""

    def __init__(self, app: App, hosting: Hosting) -> None:
        super().__init__(app)
        server = hosting.server
        assert server.address
        self._hosting = hosting
        self._guests = hosting.guests
        self._port = server.address.port
        self._fingerprint = server.fingerprint
        addresses = [Address(host, self._port) for host in lan_addresses()] or [server.address]
        self._addresses = list(map(str, addresses))

    def build(self, page: Page) -> None:
        inside = x, y, width, _height = centred_panel(page, 680, 450, _("Invite friends"))
        if self._port in PORTS:
            nearby = _(
                "On the same network, friends choose Join and see your game. Or they type this address:"
            )
        else:
            nearby = _("On the same network, friends choose Join and type this address:")
        Label(page, (x, y - 4, width, 46), nearby, 16)
        page.well((x, y + 48, width, 62))
        Label(page, (x + 16, y + 48, width - 150, 62), self._addresses[0], 32, palette.GOLD)
        Button(page, (x + width - 122, y + 59, 110, 40), _("Copy"), self._copy)
        if others := self._addresses[1:4]:
            more = _("This computer is also: {addresses}").format(addresses=", ".join(others))
            Label(page, (x, y + 114, width, 24), more, 13, palette.MUTED)
        far = _(
            "That address works only inside your own network. For friends elsewhere, forward port {port} "
            "(TCP and UDP) on your router to this computer, and give them your public address instead."
        )
        Label(page, (x, y + 142, width, 92), far.format(port=self._port), 16)
        caption = _("Your fingerprint, should a friend's game ask:")
        Label(page, (x, y + 246, width, 22), caption, 13, palette.MUTED)
        Label(page, (x, y + 268, width, 22), grouped(self._fingerprint), 13, palette.MUTED)
        button_row(page, inside, [Choice(_("Fight"), self.back, "primary")])
        page.focus(page.controls[-1])

    def update(self, dt: float) -> None:
        super().update(dt)
        if self._hosting.guests > self._guests and self.app.top is self:
            self.back()

    def _copy(self) -> None:
        if clipboard.copy(self._addresses[0]):
            self.app.notices.add(_("The address is copied."))
        else:
            self.app.notices.add(_("The address could not be copied. Try again."))
