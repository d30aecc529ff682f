"""The full lists of a party: its members, with the owner's powers over them, and the evening's standings."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from game.client.party import Party
from game.client.world import ClientWorld
from game.messages.party import MemberInfo
from game.sim.facts import Phase
from game.view.scenes.menu import Choice, Dialog, button_row, centred_panel
from game.view.scenes.party.live import LiveMenu
from game.view.scenes.party.words import status, team_names
from game.view.text.language import _
from game.view.widgets.listing import Listing
from game.view.widgets.page import Page


@dataclass(eq=False)
class Members(LiveMenu):
    """Members are known here by name, since a number changes when its member sits down or stands up."""

    party: Party
    world: ClientWorld
    _listing: Listing[str] | None = None

    def state(self) -> object:
        return self.party.state, self.world.phase

    def build(self, page: Page) -> None:
        inside = x, y, width, height = centred_panel(page, 720, 460, _("Members"))
        party, pick = self.party, self._listing.pick if self._listing else None
        columns = {_("Name"): 0.5, _("Team"): 0.25, _("Status"): 0.25}
        listing = self._listing = Listing(page, (x, y, width, height - 56), _("Members"), columns)
        listing.pick = pick
        members = sorted(party.members, key=lambda member: member is party.me)
        listing.set_rows({member.name: self._cells(member) for member in members})
        powers = self._powers() if party.is_owner else []
        button_row(page, inside, [*powers, Choice(_("Back"), self.back)])

    def _cells(self, member: MemberInfo) -> tuple[str, str, str]:
        fighter, in_lobby = self.world.fighters.get(member.id), self.world.phase is Phase.LOBBY
        team = fighter.team if fighter and fighter.team and not in_lobby else member.team
        return member.name, team_names()[team], status(member, member is self.party.owner, in_lobby)

    def _powers(self) -> list[Choice]:
        party = self.party
        questions = (
            (
                _("Hand over"),
                _("{name} will own the party, and only they can give it back."),
                party.hand_over,
            ),
            (_("Kick"), _("{name} will be removed, and can come back with the invite."), party.kick),
            (_("Ban"), _("{name} will be removed, and cannot come back while this party lasts."), party.ban),
        )
        lock = Choice(_("Unlock") if party.locked else _("Lock party"), partial(party.lock, not party.locked))
        return [*(Choice(question[0], partial(self._ask, *question)) for question in questions), lock]

    def _ask(self, caption: str, message: str, power: Callable[[int], None]) -> None:
        app, party, name = self.app, self.party, self._listing and self._listing.selected
        member = next((member for member in party.members if member.name == name), None)
        if not member or member is party.me:
            app.notices.add(_("Choose another member of the party."))
            return

        def use() -> None:
            app.pop()
            power(member.id)  # the server knows that number even if the member has left meanwhile

        choices = [Choice(_("Cancel"), app.pop), Choice(caption, use, "danger")]
        app.push(Dialog(app, caption, message.format(name=name), choices))


@dataclass(eq=False)
class Standings(LiveMenu):
    party: Party

    def state(self) -> object:
        return self.party.standings

    def build(self, page: Page) -> None:
        inside = x, y, width, height = centred_panel(page, 640, 460, _("Standings"))
        columns = {_("Name"): 0.49, _("Wins"): 0.15, _("Knock-outs"): 0.2, _("Matches"): 0.16}
        box, empty = (x, y, width, height - 56), _("No match has been played yet.")
        rows = {
            place: (f"{place}. {each.name}", str(each.wins), str(each.knock_outs), str(each.matches))
            for place, each in enumerate(self.party.standings, 1)
        }
        Listing[int](page, box, _("Standings"), columns, empty=empty).set_rows(rows)
        button_row(page, inside, [Choice(_("Back"), self.back, "primary")])
