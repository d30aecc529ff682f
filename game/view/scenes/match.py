"""A match on a server, being played or watched, and recorded."""

from collections.abc import Callable

import pygame

from game.client.player import Player
from game.client.replay import Recorder
from game.view.app import App, Size
from game.view.scenes.fight import FightScene
from game.view.scenes.hosting import Hosting
from game.view.scenes.seat_offer import SeatOffer
from game.view.scenes.watching import Watcher, watching_help
from game.view.text.language import _
from net import Failure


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
        super().__init__(app, player)
        self.hosting = hosting
        self.seat_offer = SeatOffer(player.world, app.size, take_seat)
        self._open_menu, self._on_failure = open_menu, on_failure
        self._watcher = Watcher(player.world, self.world_view)
        self._recorder = Recorder(player.world)
        self._recording = True
        self._watching = not player.world.my_id
        if self._watching:
            app.notices.add(watching_help())

    def open_menu(self) -> None:
        self._open_menu()

    def hide(self) -> None:
        super().hide()
        self._watcher.let_go()

    def update(self, dt: float) -> None:
        player = self.player
        player.update()
        if player.failure:
            self._on_failure(player.failure)
            return
        self._record()
        if not (self._watching or player.world.my_id):  # the seat has gone to a newcomer
            self._watching = True
            self.app.capture_pointer(False)
        if self.hosting:
            self.hosting.update(dt)
        self._watcher.update(dt)
        self._present(dt)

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

    def _on_hud_input(self) -> None:
        self._watcher.let_go()

    def _on_world_input(self, event: pygame.Event) -> None:
        if not self.seat_offer.handle(event):
            super()._on_world_input(event)
            self._watcher.handle(event)

    def _draw_hud(self, surface: pygame.Surface) -> None:
        super()._draw_hud(surface)
        self.seat_offer.draw(surface)

    def _record(self) -> None:
        self._recorder.update()
        if self._recording and (error := self._recorder.failure):
            self._recording = False
            self.app.notices.add(
                _("This match cannot be recorded: {cause}").format(cause=error.strerror or error)
            )
