"""The menus that open over a match."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from game.client.discovery import PORTS, lan_addresses
from game.view import clipboard, palette
from game.view.app import App
from game.view.language import _
from game.view.scenes.menu import Choice, Dialog, Menu, button_row, centred_panel
from game.view.scenes.outcomes import grouped
from game.view.scenes.preferences import Preferences
from game.view.widgets.controls import Button
from game.view.widgets.page import Label, Page
from net import Address

if TYPE_CHECKING:
    from game.view.scenes.match import MatchScene

_PITCH = 54


class MatchMenu(Menu):
    """The match stands still behind it only for someone alone on their own server."""

    def __init__(self, app: App, match: "MatchScene") -> None:
        super().__init__(app)
        self._match = match
        self._paused = False

    def build(self, page: Page) -> None:
        app, match, visit = self.app, self._match, self._match.visit
        choices = [Choice(_("Resume"), self.back, "primary")]
        if visit.plan.hosted:
            choices.append(Choice(_("Invite friends"), lambda: app.push(Invitation(app, match))))
        elif not visit.plan.own and "rooms" not in match.player.connection.unavailable:
            choices.append(Choice(_("Change room"), lambda: visit.start_over(replace(visit.plan, room=None))))
        choices += [
            Choice(_("Settings"), lambda: app.push(Preferences(app))),
            Choice(_("Leave match"), lambda: self._mind_guests(visit.leave)),
            Choice(_("Quit game"), lambda: self._mind_guests(app.quit)),
        ]
        heading = _("Paused") if self._paused else _("The fight goes on")
        x, y, width, _height = centred_panel(page, 340, 84 + len(choices) * _PITCH, heading)
        for index, choice in enumerate(choices):
            Button(page, (x, y + index * _PITCH, width, 44), *choice)

    def update(self, dt: float) -> None:
        if self._paused != self._match.player.connection.paused:
            self._paused = not self._paused
            self.rebuild()
        super().update(dt)

    def _mind_guests(self, action: Callable[[], None]) -> None:
        if guests := self._match.guests:
            self.app.push(QuitOnGuests(self.app, guests, action))
        else:
            action()


class QuitOnGuests(Dialog):
    def __init__(self, app: App, guests: int, action: Callable[[], None]) -> None:
        message = _("You are the host, so the game ends for everyone if you leave. Guests playing: {count}.")
        choices = [Choice(_("Stay"), app.pop, "primary"), Choice(_("End the game"), action, "danger")]
        super().__init__(app, _("End the game for your guests?"), message.format(count=guests), choices)


class Invitation(Menu):
    """What friends need to join. It closes when one arrives, since the match then runs."""

    def __init__(self, app: App, match: "MatchScene") -> None:
        super().__init__(app)
        server = match.visit.server
        assert server and server.address
        self._match = match
        self._guests = match.guests
        self._port = server.address.port
        self._fingerprint = server.fingerprint
        self._addresses = [str(Address(host, self._port)) for host in lan_addresses()] or [
            str(server.address)
        ]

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
        Label(
            page,
            (x, y + 246, width, 22),
            _("Your fingerprint, should a friend's game ask:"),
            13,
            palette.MUTED,
        )
        Label(page, (x, y + 268, width, 22), grouped(self._fingerprint), 13, palette.MUTED)
        button_row(page, inside, [Choice(_("Fight"), self.back, "primary")])
        page.focus(page.controls[-1])

    def update(self, dt: float) -> None:
        super().update(dt)
        if self._match.guests > self._guests and self.app.top is self:
            self.back()

    def _copy(self) -> None:
        if clipboard.copy(self._addresses[0]):
            self.app.notices.add(_("The address is copied."))
        else:
            self.app.notices.add(_("The address could not be copied. Try again."))
