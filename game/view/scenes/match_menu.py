"""The menu that Escape opens over a match."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from game.client.editor.design import Design, Rows
from game.client.editor.saving import keep_arena
from game.sim.catalogue import ARENAS, load_arena, own_folder
from game.sim.facts import Phase
from game.view.scenes.characters import screen_in_match
from game.view.scenes.help import Help, shown_character
from game.view.scenes.match import MatchScene
from game.view.scenes.menu import Choice, centred_panel
from game.view.scenes.party.live import LiveMenu
from game.view.scenes.party.votes import KickVote, kickable
from game.view.scenes.preferences import Preferences
from game.view.text.language import _
from game.view.widgets.controls import Button
from game.view.widgets.page import Page

_PITCH, _ROOM = 50, 436  # between two buttons, and for all of them


@dataclass(eq=False)
class MatchMenu(LiveMenu):
    """The match stands still behind it only for someone alone on their own server."""

    scene: MatchScene
    leave: Callable[[], None]
    change_room: Callable[[], None] | None
    take_seat: Callable[[], None]

    @property
    def notice_corner(self) -> tuple[int, int] | None:
        """The party's panel has the right side, and the menu the middle."""
        width, height = self.app.size
        return (width // 3, height) if self.scene.player.party else None

    def build(self, page: Page) -> None:
        app, leave, quit_game = self.app, self.leave, self.app.quit
        player, world = self.scene.player, self.scene.player.world
        stays_paused = player.party and player.connection.paused
        choices = [
            Choice(_("Back"), self.back) if stays_paused else Choice(_("Resume"), self.back, "primary")
        ]
        if player.party:
            pass  # its panel has these
        elif not world.my_id:
            choices.append(Choice(_("Play"), self.take_seat))
        elif world.rules.has_characters:
            choices.append(Choice(_("Change character"), self._change_character))
        if hosting := self.scene.hosting:
            if hosting.party.is_owner:
                choices.append(Choice(_("Invite friends"), hosting.invite))
            if not hosting.in_match:
                choices.append(Choice(_("Replays"), hosting.open_replays))
            leave, quit_game = partial(hosting.confirm, leave), partial(hosting.confirm, quit_game)
        if kickable(player):
            choices.append(Choice(_("Vote to kick"), lambda: app.push(KickVote(app, player))))
        if self.change_room:
            choices.append(Choice(_("Change room"), self.change_room))
        if world.arena.base.rows not in _built_in_grids():
            choices.append(Choice(_("Keep this arena"), self._keep_arena))
        choices += [
            Choice(_("Help"), lambda: app.push(Help(app, world.rules, shown_character(world)))),
            Choice(_("Settings"), lambda: app.push(Preferences(app))),
            Choice(_("Leave party") if player.party else _("Leave match"), leave),
            Choice(_("Quit game"), quit_game),
        ]
        heading = _("Paused") if player.connection.paused else _("The fight goes on")
        heading = _("Menu") if world.phase is Phase.LOBBY else heading
        pitch = min(_PITCH, _ROOM / len(choices))
        x, y, width, _height = centred_panel(page, 340, 84 + len(choices) * pitch, heading)
        # The panel comes next after Resume, so that Start, Ready or a vote is one key away.
        Button(page, (x, y, width, pitch - 8), *choices[0])
        self.scene.panel.build(page)
        for index, choice in enumerate(choices[1:], 1):
            Button(page, (x, y + index * pitch, width, pitch - 8), *choice)

    def state(self) -> object:
        player = self.scene.player
        mine = player.world.my_id, player.world.arena.base
        return player.connection.paused, mine, bool(kickable(player)), self.scene.panel.state()

    def _change_character(self) -> None:
        if screen := screen_in_match(self.app, self.scene.player.world, self.scene.hud.picker):
            self.app.replace(screen)
        else:  # things have changed behind the menu
            self.rebuild()

    def _keep_arena(self) -> None:
        try:
            path = keep_arena(Design.of(self.scene.player.world.arena))
        except OSError as error:
            words = _("{path} cannot be written: {cause}")
            self.app.notices.add(words.format(path=own_folder(), cause=error.strerror or error))
        else:
            self.app.notices.add(_("It is among your arenas, as {file}.").format(file=path.name))


@cache
def _built_in_grids() -> set[Rows]:
    """A version 1 rule set plays an arena without its terrain."""
    return {rows for arena in map(load_arena, ARENAS) for rows in (arena.rows, arena.inert.rows)}
