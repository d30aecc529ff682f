"""What the window does for a member of a party: invites, the host's warning, and the call to a match."""

from collections.abc import Callable, Sized
from dataclasses import dataclass

from game.client.host_addresses import HostAddresses
from game.client.party import Party
from game.client.player import Player
from game.client.port_mapping import Outcome
from game.sim.facts import Phase
from game.view.app import App, Scene
from game.view.input import clipboard
from game.view.scenes.menu import Choice, Dialog
from game.view.scenes.replays import ReplayList
from game.view.text.language import _

_BETWEEN_MATCHES = Phase.LOBBY, Phase.RESULTS


@dataclass(eq=False)
class Hosting:
    app: App
    player: Player
    party: Party
    addresses: HostAddresses | None  # only if the server is this window's own
    move_to_public_server: Callable[[], None]
    make_panel: Callable[["Hosting"], Scene]  # for the invite
    scene: Scene | None = None  # the one that shows the party
    own_bots: Sized = ()  # they are members, but not guests
    copied = ""  # the invite as it was last put on the clipboard
    _panel: Scene | None = None
    _was_in_match = True
    _was_mapped = False

    @property
    def guests(self) -> int:
        """The number of people whose game would end with this window's, watchers included."""
        return max(len(self.party.members) - 1 - len(self.own_bots), 0) if self.addresses else 0

    @property
    def in_match(self) -> bool:
        return self.player.world.phase not in _BETWEEN_MATCHES

    @property
    def line(self) -> str:
        """Empty for anyone but the owner."""
        if self.addresses:
            self.party.addresses = self.addresses.for_invite
        return self.party.invite

    def update(self, dt: float) -> None:
        app = self.app
        if self.in_match and not self._was_in_match and self.scene and app.top is not self.scene:
            app.pop_to(self.scene)
            app.notices.add(_("The match is starting."))
        self._was_in_match = self.in_match
        is_mapped = bool(self.addresses and self.addresses.outcome is Outcome.MAPPED)
        if is_mapped != self._was_mapped and app.top is not self._panel:
            opened = _("Your router has opened the port. Copy the invite again for friends elsewhere.")
            app.notices.add(opened if is_mapped else _("Your game is no longer open to the internet."))
        self._was_mapped = is_mapped

    def invite(self) -> None:
        if self._prepare_invite():
            self._panel = self.make_panel(self)
            self.app.push(self._panel)

    def copy_invite(self) -> None:
        if not self._prepare_invite():
            return
        if not clipboard.copy(self.line):
            self.app.notices.add(_("The invite could not be copied. Try again."))
            return
        self.copied = self.line
        is_local = self.addresses and self.addresses.outcome is not Outcome.MAPPED
        if is_local and self.app.top is not self._panel:  # the panel says so itself
            self.app.notices.add(
                _("The invite is copied, for your own network. For the internet, see Invite options.")
            )
        else:
            self.app.notices.add(_("The invite is copied."))

    def open_replays(self) -> None:
        self.app.push(ReplayList(self.app))

    def confirm(self, action: Callable[[], None]) -> None:
        """Runs an action that leaves the party, after asking if that would end it for anyone else."""
        if self.guests:
            self.app.push(QuitOnGuests(self.app, self.guests, action))
        else:
            action()

    def may_quit(self) -> bool:
        """Closing the window a second time means yes."""
        if not self.guests or isinstance(self.app.top, QuitOnGuests):
            return True
        self.confirm(self.app.quit)
        return False

    def _prepare_invite(self) -> bool:
        if self.addresses:
            self.addresses.refresh()
        if not self.line:
            self.app.notices.add(_("Only the party's owner has the invite."))
        return bool(self.line)


class QuitOnGuests(Dialog):
    def __init__(self, app: App, guests: int, action: Callable[[], None]) -> None:
        message = _(
            "You are the host, so the party ends for everyone if you leave. Guests connected: {count}."
        )
        choices = [Choice(_("Stay"), app.pop, "primary"), Choice(_("End the game"), action, "danger")]
        super().__init__(app, _("End the game for your guests?"), message.format(count=guests), choices)
