"""A public room's votes: on the next match, and on removing a player."""

from dataclasses import dataclass
from functools import partial

from game.client.player import Player
from game.view import palette
from game.view.scenes.menu import Choice, Menu, button_row, centred_panel
from game.view.scenes.party.panel import BESIDE_RESULTS
from game.view.scenes.party.words import match_name
from game.view.text.language import _
from game.view.widgets.controls import Button
from game.view.widgets.listing import Listing
from game.view.widgets.page import Box, Label, Page

_PITCH = 52


class BallotPanel:
    """It stands beside the results, and beside the Escape menu while they last. A watcher has no vote."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self._vote = -1, -1  # when the results began, and for which candidate

    def state(self) -> object:
        player = self._player
        return (player.candidates, self._vote) if player.candidates and player.me else None

    state_over_match = state

    def build(self, page: Page) -> Box:
        (x, y, width), candidates = BESIDE_RESULTS, self._player.candidates
        box = x, y, width, 42 + _PITCH * len(candidates)
        if not self.state():
            return box
        page.well(box)
        Label(page, (x + 12, y + 6, width - 24, 28), _("Vote for the next match"), 16, palette.GOLD)
        leader = max(candidates, key=lambda candidate: candidate.votes)
        for index, candidate in enumerate(candidates):
            top, caption = y + 38 + index * _PITCH, match_name(candidate.mode, candidate.arena)
            mine = self._vote == (self._player.world.sim.phase_since, index)
            place, vote = (x + 8, top, width - 44, _PITCH - 6), partial(self._cast, index)
            Button(page, place, caption, vote, "primary" if mine else "plain", 13)
            ink = palette.GOLD if candidate is leader else palette.MUTED
            Label(page, (x + width - 34, top, 30, _PITCH - 6), str(candidate.votes), 20, ink, "centre")
        return box

    build_over_match = build

    def _cast(self, index: int) -> None:
        self._vote = self._player.world.sim.phase_since, index
        self._player.vote(index)


def kickable(player: Player) -> list[str]:
    """The people who fight, and then any others who have spoken lately, such as watchers."""
    if player.party or not (player.me and player.connection.can_chat):
        return []
    names = [other.name for other in player.others if not other.bot] + [line.name for line in player.chat]
    return [name for name in dict.fromkeys(names) if name != player.me.name]


@dataclass(eq=False)
class KickVote(Menu):
    player: Player

    def build(self, page: Page) -> None:
        inside = x, y, width, height = centred_panel(page, 520, 440, _("Vote to kick"))
        note = _("It takes three votes, and most of the room. Everyone sees how you vote.")
        Label(page, (x, y - 4, width, 42), note, 15, palette.MUTED)
        box = x, y + 44, width, height - 100
        self._listing: Listing[str] = Listing(page, box, _("Players"), {_("Name"): 1}, self._vote)
        self._listing.set_rows({name: (name,) for name in kickable(self.player)})
        button_row(
            page, inside, [Choice(_("Vote"), self._listing.choose, "danger"), Choice(_("Back"), self.back)]
        )

    def _vote(self, name: str) -> None:
        self.player.say(f"/kick {name}")
        self.back()
