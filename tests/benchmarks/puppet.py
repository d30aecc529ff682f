"""Runs the real `brawl` command without a screen, and plays it through mouse and key events."""

import contextlib
import math
import os
import random
import tempfile
from pathlib import Path

import pygame

from game import cli
from game.view.app import App

REACTION = 0.35  # seconds between decisions


@contextlib.contextmanager
def replaced(method, function):
    """Replaces a method of App. Importing `unittest.mock` would add a tenth to the launch that is timed."""
    original = getattr(App, method)
    setattr(App, method, function)
    try:
        yield
    finally:
        setattr(App, method, original)


def run_window(arguments, each_frame, driver="dummy"):
    """`each_frame(app, frame, dt)` must call `frame(dt)`, and `app.quit()` when it has seen enough."""
    frame = App.frame
    with (
        tempfile.TemporaryDirectory() as home,
        replaced("frame", lambda app, dt: each_frame(app, lambda dt: frame(app, dt), dt)),
    ):
        os.environ.update(BRAWL_HOME=home, SDL_VIDEODRIVER=driver, SDL_AUDIODRIVER="dummy")
        # Not a newcomer, who would get a random character, the dojo's offer and the briefing.
        Path(home, "settings.json").write_text('{"dojo": "offered", "seen_controls": true}')
        cli.main(arguments)


def match_of(app):
    from game.view.scenes.match import MatchScene  # not before the title, which does without it

    return app.top if isinstance(app.top, MatchScene) else None


class Puppet:
    """Circles the nearest enemy, uses each move that is ready and in range, guards, and dashes when hurt."""

    def __init__(self, seed):
        self._dice = random.Random(seed)
        self._wait = 0.0
        self._hp = 0
        self._guarding = False

    def play(self, world_view, dt):
        world, me, to_screen = world_view.world, world_view.world.me, world_view.camera.to_screen
        self._wait -= dt
        if not me or not me.alive or me.stunned or me.action or self._wait > 0:
            return
        self._wait = REACTION
        if self._guarding:
            self._guarding = False
            _key(pygame.KEYUP, pygame.K_f)
        enemies = [f for f in world.fighters.values() if f.alive and f.state.side != me.state.side]
        if not (foe := min(enemies, key=lambda f: math.hypot(f.x - me.x, f.y - me.y), default=None)):
            return
        dx, dy = foe.x - me.x, foe.y - me.y
        target, character = to_screen(foe.x, foe.y), me.state.character
        side = self._dice.choice((-0.5, 0.5))

        def reaches(ability):
            return (
                ability and math.hypot(dx, dy) < ability.range and world.arena.sight(me.x, me.y, dx, dy) == 1
            )

        if me.charge == 1 and reaches(character.special):
            _press(pygame.K_e, target)
        elif not me.skill_cooldown and reaches(character.skill):
            _press(pygame.K_q, target)
        elif not me.attack_cooldown and reaches(character.attack):
            _click(target, pygame.BUTTON_RIGHT)
        elif foe.winding_up and me.guard_stamina > 0.5:
            self._guarding = True
            _press(pygame.K_f, target, release=False)
        elif me.hp < self._hp and not me.dash_cooldown:
            _press(pygame.K_SPACE, to_screen(me.x - dy * side + dx * 0.2, me.y + dx * side + dy * 0.2))
        else:
            _click(to_screen(foe.x * 0.5 - dy * side, foe.y * 0.5 + dx * side), pygame.BUTTON_LEFT)
        self._hp = me.hp


def _press(key, cursor, release=True):
    pygame.event.post(pygame.Event(pygame.MOUSEMOTION, pos=cursor, rel=(0, 0), buttons=(0, 0, 0)))
    _key(pygame.KEYDOWN, key)
    if release:
        _key(pygame.KEYUP, key)


def _key(kind, key):
    pygame.event.post(pygame.Event(kind, key=key, mod=0, unicode=chr(key)))


def _click(position, button):
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        pygame.event.post(pygame.Event(kind, button=button, pos=position))
