"""The menu that Escape opens over a match."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from game.client.player import Player
from game.view.scenes.hosting import Hosting
from game.view.scenes.menu import Choice, Menu, centred_panel
from game.view.scenes.preferences import Preferences
from game.view.text.language import _
from game.view.widgets.controls import Button
from game.view.widgets.page import Page

_PITCH = 54


@dataclass(eq=False)
class MatchMenu(Menu):
    """The match stands still behind it only for someone alone on their own server."""

    player: Player
    hosting: Hosting | None
    leave: Callable[[], None]
    change_room: Callable[[], None] | None
    _paused = False

    def build(self, page: Page) -> None:
        app, leave, quit_game = self.app, self.leave, self.app.quit
        choices = [Choice(_("Resume"), self.back, "primary")]
        if hosting := self.hosting:
            choices.append(Choice(_("Invite friends"), hosting.invite))
            leave, quit_game = partial(hosting.confirm, leave), partial(hosting.confirm, quit_game)
        if self.change_room:
            choices.append(Choice(_("Change room"), self.change_room))
        choices += [
            Choice(_("Settings"), lambda: app.push(Preferences(app))),
            Choice(_("Leave match"), leave),
            Choice(_("Quit game"), quit_game),
        ]
        heading = _("Paused") if self._paused else _("The fight goes on")
        x, y, width, _height = centred_panel(page, 340, 84 + len(choices) * _PITCH, heading)
        for index, choice in enumerate(choices):
            Button(page, (x, y + index * _PITCH, width, 44), *choice)

    def update(self, dt: float) -> None:
        if self._paused != self.player.connection.paused:
            self._paused = not self._paused
            self.rebuild()
        super().update(dt)
