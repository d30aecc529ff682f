"""The menu that Escape opens over a match."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from game.view.scenes.characters import CharacterScreen
from game.view.scenes.help import Help, shown_character
from game.view.scenes.match import MatchScene
from game.view.scenes.menu import Choice, Menu, centred_panel
from game.view.scenes.preferences import Preferences
from game.view.text.language import _
from game.view.widgets.controls import Button
from game.view.widgets.page import Page

_PITCH = 50


@dataclass(eq=False)
class MatchMenu(Menu):
    """The match stands still behind it only for someone alone on their own server."""

    scene: MatchScene
    leave: Callable[[], None]
    change_room: Callable[[], None] | None
    take_seat: Callable[[], None]
    _paused = _watching = False

    def build(self, page: Page) -> None:
        app, leave, quit_game = self.app, self.leave, self.app.quit
        choices = [Choice(_("Resume"), self.back, "primary")]
        world = self.scene.player.world
        if not world.my_id:
            choices.append(Choice(_("Play"), self.take_seat))
        elif world.rules.has_characters:
            choices.append(Choice(_("Change character"), self._change_character))
        if hosting := self.scene.hosting:
            if hosting.party.is_owner:
                choices.append(Choice(_("Invite friends"), hosting.invite))
            if not hosting.in_match:
                choices.append(Choice(_("Replays"), hosting.open_replays))
            leave, quit_game = partial(hosting.confirm, leave), partial(hosting.confirm, quit_game)
        if self.change_room:
            choices.append(Choice(_("Change room"), self.change_room))
        choices += [
            Choice(_("Help"), lambda: app.push(Help(app, world.rules, shown_character(world)))),
            Choice(_("Settings"), lambda: app.push(Preferences(app))),
            Choice(_("Leave match"), leave),
            Choice(_("Quit game"), quit_game),
        ]
        heading = _("Paused") if self._paused else _("The fight goes on")
        x, y, width, _height = centred_panel(page, 340, 84 + len(choices) * _PITCH, heading)
        for index, choice in enumerate(choices):
            Button(page, (x, y + index * _PITCH, width, 42), *choice)

    def update(self, dt: float) -> None:
        state = self.scene.player.connection.paused, not self.scene.player.world.my_id
        if state != (self._paused, self._watching):
            self._paused, self._watching = state
            self.rebuild()
        super().update(dt)

    def _change_character(self) -> None:
        """Through the HUD's row of portraits, so that the two agree on what has been chosen."""
        picker, rules = self.scene.hud.picker, self.scene.player.world.rules
        if not (picker and rules.has_characters and picker.chosen):  # things may have changed behind the menu
            self.rebuild()
            return

        def choose(name: str) -> None:
            with suppress(ValueError):  # the next match may have begun, with other characters
                picker.choose(name)

        note = _("You change when you next appear, or at once during a countdown.")
        self.app.replace(CharacterScreen(self.app, rules.playable, picker.chosen, choose, note))
