"""Changing one's name, colour and team without leaving the party."""

from dataclasses import dataclass
from functools import partial

from game.client.party import Party
from game.common.text import NAME_LIMIT, clean
from game.view import palette
from game.view.scenes.characters import colour_picker
from game.view.scenes.menu import Choice, Menu, button_row, centred_panel, form_row
from game.view.scenes.party.words import team_names
from game.view.text.language import _
from game.view.widgets.controls import Chooser
from game.view.widgets.entry import Entry
from game.view.widgets.page import Label, Page


@dataclass(eq=False)
class OwnStyle(Menu):
    """The name is sent on closing, and the rest at once. The name and colour are kept for later games."""

    party: Party
    _typed = ""

    def build(self, page: Page) -> None:
        inside = x, y, width, _height = centred_panel(page, 500, 326, _("Name, colour and team"))
        row, me = partial(form_row, page, inside, share=0.25), self.party.me
        name, keep = self._typed or (me.name if me else ""), partial(setattr, self, "_typed")
        Entry(*row(0, _("Name")), name, NAME_LIMIT, keep, self.back)
        colour_picker(page, row(1, _("Colour"))[1], self.app.settings.colour, self._recolour, self.back)
        Chooser(*row(2, _("Team")), team_names(), me.team if me else 0, self.party.choose_team)
        note = _("In a mode with teams you wear your team's colour. Sides change only between matches.")
        Label(page, (x, y + 140, width, 44), note, 14, palette.MUTED, "centre")
        button_row(page, inside, [Choice(_("Done"), self.back, "primary")])

    def close(self) -> None:
        if name := clean(self._typed, NAME_LIMIT):
            self.app.settings.name = name
            self.party.rename(name)

    def _recolour(self, colour: int) -> None:
        self.app.settings.colour = colour
        self.party.choose_colour(colour)
