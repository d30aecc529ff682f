"""The invite panel of a party's owner."""

from dataclasses import dataclass
from functools import partial

from game.client.discovery import PORTS
from game.client.host_addresses import HostAddresses
from game.client.port_mapping import Outcome
from game.common.phrases import N_
from game.view import palette
from game.view.scenes.hosting import Hosting
from game.view.scenes.menu import Choice, button_row, centred_panel
from game.view.scenes.outcomes import grouped
from game.view.scenes.party.live import LiveMenu
from game.view.text.language import _
from game.view.widgets.controls import Button
from game.view.widgets.page import Box, Label, Page

_ROUTER_NEWS = {
    None: N_("The invite works only on your own network so far. Brawl can ask your router to open a port."),
    Outcome.WORKING: N_("Asking your router to open port {port}…"),
    Outcome.MAPPED: N_("The invite now works over the internet. The port closes again when you leave."),
    Outcome.REFUSED: N_("Your router refused to open port {port}."),
    Outcome.NO_ROUTER: N_("No router answered. UPnP may be turned off in its settings."),
    Outcome.CARRIER_NAT: N_(
        "Your router has no public address: it is behind your provider's (carrier NAT) or another router."
    ),
}
_FAILURES = Outcome.REFUSED, Outcome.NO_ROUTER, Outcome.CARRIER_NAT
_BUTTON = 150


@dataclass(eq=False)
class Invitation(LiveMenu):
    """A match that is under way stands still while this covers it."""

    hosting: Hosting
    _has_paused = False

    def state(self) -> object:
        hosting = self.hosting
        outcome = hosting.addresses and hosting.addresses.outcome
        return hosting.line, hosting.copied, hosting.party.locked, self._has_paused, outcome

    def build(self, page: Page) -> None:
        hosting = self.hosting
        height = 516 if hosting.addresses else 330
        inside = x, y, width, _height = centred_panel(page, 760, height, _("Invite friends"))
        Label(page, (x, y - 6, width, 28), _("Send this line. Friends choose Join and paste it."), 17)
        page.well((x, y + 28, width - _BUTTON - 12, 88))
        Label(page, (x + 14, y + 32, width - _BUTTON - 40, 80), hosting.line, 14, palette.GOLD)
        Button(page, (x + width - _BUTTON, y + 28, _BUTTON, 46), _("Copy"), hosting.copy_invite, "primary")
        Button(page, (x + width - _BUTTON, y + 80, _BUTTON, 36), _("Renew"), self._renew, size=16)
        words, colour = self._remark()
        Label(page, (x, y + 120, width, 42), words, 14, colour)
        if hosting.addresses:
            self._lay_out_network(page, (x, y + 166, width, 212), hosting.addresses)
        button_row(page, inside, [Choice(_("Resume") if self._has_paused else _("Back"), self.back)])

    def update(self, dt: float) -> None:
        hosting = self.hosting
        if not hosting.line:  # the party has another owner
            if self.app.top is self:
                self.back()
            return
        if hosting.in_match and not (self._has_paused or hosting.player.connection.paused):
            self._has_paused = True
            hosting.party.pause()
        super().update(dt)

    def close(self) -> None:
        if self._has_paused and self.hosting.party.is_owner:
            self.hosting.party.pause(False)

    def _remark(self) -> tuple[str, palette.Colour]:
        hosting = self.hosting
        if hosting.party.locked:
            return _("The party is locked, so nobody new gets in, even with the invite."), palette.GOLD
        if hosting.copied not in ("", hosting.line):
            return _("The invite has changed since you copied it. Copy it again."), palette.GOLD
        words = _("Anyone who has it gets in, with no password. Renew makes the old one useless.")
        return words, palette.MUTED

    def _lay_out_network(self, page: Page, area: Box, addresses: HostAddresses) -> None:
        x, y, width, height = area
        if addresses.port in PORTS:
            nearby = _("On your network, friends also see your game under Join, or type {address}")
        else:
            nearby = _("On your network, friends can also choose Join and type {address}")
        Label(page, (x, y - 4, width, 28), nearby.format(address=addresses.nearby[0]), 15)
        fingerprint = grouped(self.hosting.player.connection.net.server_fingerprint)
        words = _("Fingerprint: {digest}").format(digest=fingerprint)
        Label(page, (x, y + 24, width, 20), words, 12, palette.MUTED)
        page.well((x, y + 52, width, height - 56))
        x, y, width, outcome = x + 14, y + 58, width - 28, addresses.outcome
        words, colour = _(_ROUTER_NEWS[outcome]).format(port=addresses.port), palette.PAPER
        choices = [Choice(_("Invite over the internet"), addresses.open_to_internet)]
        advice = _("Only those with the invite or your password get in from outside.")
        if outcome in _FAILURES:
            move = partial(self.hosting.confirm, self.hosting.move_to_public_server)
            choices = [Choice(_("Try again"), addresses.open_to_internet), Choice(_("Private room"), move)]
            advice, colour = _("A private room on a public server needs no open port."), palette.GOLD
            if addresses.has_ipv6:
                advice += " " + _("Friends who have IPv6 may still get in with this invite.")
        elif outcome:  # its button stands apart, so that a double click does not undo the request
            choices, caption = [], _("Close the port") if outcome is Outcome.MAPPED else _("Cancel")
            Button(page, (x + width - _BUTTON, y + 98, _BUTTON, 40), caption, addresses.close, size=16)
            colour = palette.lit(palette.GREEN, 0.4) if outcome is Outcome.MAPPED else colour
        Label(page, (x, y, width, 48), words, 16, colour)
        Label(page, (x, y + 48, width, 42), advice, 14, palette.MUTED, "top")
        for index, choice in enumerate(choices):
            Button(page, (x + index * 262, y + 98, 250, 40), *choice, size=17)

    def _renew(self) -> None:
        self.hosting.party.renew_invite()
        self.app.notices.add(_("The old invite no longer works. Those who are here stay."))
