"""Trying the arena against bots. The match runs in this process, so the arena need not be saved."""

import itertools

import pygame

from game.bots import Level
from game.client.local_match import LocalMatch
from game.client.player import Player
from game.sim.arena.grid import Arena
from game.sim.catalogue import load_rules
from game.sim.match import Match
from game.view.app import App
from game.view.input.keyboard import is_key
from game.view.scenes.fight import FightScene
from game.view.text.language import _

KEY = pygame.K_F5


class Playtest(FightScene):
    def __init__(self, app: App, mode: str, arena: Arena) -> None:
        settings = app.settings
        match = Match(itertools.repeat((load_rules(mode), arena)), None)
        self._local = LocalMatch(match, Level(settings.bot_level), None)
        player = Player(self._local.open_connection())
        player.join(settings.name or _("Player"), look=settings.look, colour=settings.colour)
        self._local.bots.fill(max(settings.bots, 1))
        self._local.step(0)
        player.update()
        super().__init__(app, player)
        self.hud.record_keeper = None  # a trial counts toward no record
        app.notices.add(_("F5 or Esc goes back to the editor."))

    def open_menu(self) -> None:
        self.app.pop()

    def handle(self, event: pygame.Event) -> None:
        if is_key(event, KEY):
            self.app.pop()
        else:
            super().handle(event)

    def update(self, dt: float) -> None:
        self._local.step(dt)
        self.player.update()
        self._present(dt)
