"""A match on a server, being played or watched, and recorded."""

from collections.abc import Callable

import pygame

from game.client.player import Player
from game.client.replay import Recorder
from game.sim.facts import Phase
from game.view.app import App, Size
from game.view.scenes.fight import FightScene
from game.view.scenes.hosting import Hosting
from game.view.scenes.party.live import PageOverMatch
from game.view.scenes.party.panel import PANEL_WIDTH, PartyPanel
from game.view.scenes.party.votes import BallotPanel
from game.view.scenes.seat_offer import SeatOffer
from game.view.scenes.watching import Watcher, watching_help
from game.view.text.language import _
from net import Failure

_ABOVE_MOVES = 0.82  # of the window's height


class MatchScene(FightScene):
    def __init__(
        self,
        app: App,
        player: Player,
        hosting: Hosting | None,
        open_menu: Callable[[], None],
        on_failure: Callable[[Failure], None],
        take_seat: Callable[[], None],
    ) -> None:
        party = player.party
        super().__init__(app, player)
        self.hosting = hosting
        self.seat_offer = SeatOffer(player.world, app.size, party.play if party else take_seat, bool(party))
        self.panel = PartyPanel(self, player, party, self.hud, hosting) if party else BallotPanel(player)
        self.over_match = PageOverMatch(app, self.panel.build_over_match)
        self._in_lobby = player.world.phase is Phase.LOBBY
        self._open_menu, self._on_failure = open_menu, on_failure
        self._watcher = Watcher(player.world, self.world_view, app.settings.bindings)
        self._recorder = Recorder(player.world)
        self._recording = True
        self._watching = not player.world.my_id
        if self._watching:
            app.notices.add(watching_help(app.settings.bindings.gamepad))

    @property
    def notice_corner(self) -> tuple[int, int] | None:
        """Beside the party's panel, and above the player's moves."""
        (width, height), covered = self.app.size, self.world_view.camera.covered
        return (width - covered, round(height * _ABOVE_MOVES)) if covered and self.app.top is self else None

    def open_menu(self) -> None:
        self._open_menu()

    def show(self) -> None:
        super().show()
        self._capture_pointer()

    def handle(self, event: pygame.Event) -> None:
        if not self.over_match.handle(event):
            super().handle(event)

    def draw(self, surface: pygame.Surface) -> None:
        """The panel stays while a new arena is being painted."""
        super().draw(surface)
        if self.app.top is self:
            self.over_match.draw(surface)

    def update(self, dt: float) -> None:
        player = self.player
        player.update()
        if player.failure:
            self._on_failure(player.failure)
            return
        self._record()
        self._follow_seat_and_phase()
        if self.hosting:
            self.hosting.update(dt)
        self._watcher.update(dt)
        self._present(dt)
        self._update_panel(dt)

    def update_covered(self, dt: float) -> None:
        """A party goes on while its member watches a replay."""
        self.player.update()
        if self.player.failure:
            self._on_failure(self.player.failure)
        elif self.hosting:
            self._record()
            self.hosting.update(dt)

    def resize(self, size: Size) -> None:
        super().resize(size)
        self.seat_offer.resize(size)

    def may_quit(self) -> bool:
        return not self.hosting or self.hosting.may_quit()

    def close(self) -> None:
        self._recorder.close()
        super().close()

    def _on_world_input(self, event: pygame.Event) -> None:
        if not self.seat_offer.handle(event):
            super()._on_world_input(event)
            self._watcher.handle(event)

    def _draw_hud(self, surface: pygame.Surface) -> None:
        super()._draw_hud(surface)
        self.seat_offer.draw(surface)

    def _capture_pointer(self) -> None:
        """In a lobby it is free, since the invite has to be pasted into another window."""
        if self.app.top is self:
            self.app.capture_pointer(not (self._watching or self._in_lobby))

    def _follow_seat_and_phase(self) -> None:
        world = self.player.world
        watching, in_lobby = not world.my_id, world.phase is Phase.LOBBY
        if (watching, in_lobby) == (self._watching, self._in_lobby):
            return
        if watching and not self._watching and self.player.party:
            self.app.notices.add(watching_help(self.app.settings.bindings.gamepad))
        self._watching, self._in_lobby = watching, in_lobby
        self._capture_pointer()

    def _update_panel(self, dt: float) -> None:
        on_top = self.app.top is self
        has_room = on_top and not (self._in_lobby and self.hud.board_is_up)
        self.over_match.update(dt, self.panel.state_over_match() if has_room else None)
        if not self._in_lobby:
            self.world_view.camera.covered = 0
        elif page := self.over_match.page:
            self.world_view.camera.covered = page.px(PANEL_WIDTH)
        for notice in self.hud.chat.notices if self.hud.chat and not on_top else ():
            self.app.notices.add(notice)  # a menu hides the chat, where the server answers

    def _record(self) -> None:
        self._recorder.update()
        if self._recording and (error := self._recorder.failure):
            self._recording = False
            self.app.notices.add(
                _("This match cannot be recorded: {cause}").format(cause=error.strerror or error)
            )
