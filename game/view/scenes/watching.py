"""The spectator camera, for a watcher, a replay's viewer, or a player who is out of the round."""

import math

import pygame

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.units import Point
from game.view.input.bindings import Bindings
from game.view.input.gamepad import button_label, is_button
from game.view.input.keyboard import is_click, is_key, key_label
from game.view.text.language import _
from game.view.world_view import WorldView

_PAN_SPEED = 18  # units a second
_PICK_RADIUS = 1.5  # units
_LINGER = 1500  # ms for which the camera stays with a fighter who is out
_TURNS = {pygame.K_q: -1, pygame.K_e: 1}
_D_PAD = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


def watching_help(gamepad: str = "") -> str:
    if gamepad:
        words = _("Press {lb} and {rb} to follow a fighter. The left stick moves the camera.")
        return words.format(lb=button_label("lb", gamepad), rb=button_label("rb", gamepad))
    words = _(
        "Click or press {previous} and {next} to follow a fighter. "
        "Arrow keys or a right-drag move the camera."
    )
    return words.format(previous=key_label("q"), next=key_label("e"))


def is_out(fighter: DrawnFighter, world: ClientWorld) -> bool:
    """Down for the rest of the round, and for long enough to have been seen falling."""
    gone = not fighter.alive and world.time - fighter.state.died_at > _LINGER
    return gone and not world.mode.respawns


class Watcher:
    """It leaves the camera alone while the player has a fighter in the round."""

    def __init__(self, world: ClientWorld, world_view: WorldView, bindings: Bindings) -> None:
        self._world = world
        self._view = world_view
        self._bindings = bindings
        self._d_pad: set[str] = set()  # the held buttons that neither the chat nor the picker has taken

    def handle(self, event: pygame.Event) -> None:
        if not self._active:
            return
        if is_key(event, *_TURNS):
            self._turn(_TURNS[event.key])
        elif is_button(event, *_D_PAD):
            self._d_pad.add(event.pad)
        elif is_click(event):
            self._pick(event.pos)
        elif event.type == pygame.MOUSEMOTION and event.buttons[2]:
            camera = self._view.camera
            self._view.pan(-event.rel[0] / camera.scale, -event.rel[1] / camera.scale_y)

    def update(self, dt: float) -> None:
        self._d_pad = set(filter(self._bindings.is_down, self._d_pad))
        dx, dy = self._direction
        if not self._active:
            self._view.follow(None)
        elif (dx or dy) and self._view.listening:
            self._view.pan(dx * _PAN_SPEED * dt, dy * _PAN_SPEED * dt)
        elif not self._view.free:
            subject = self._world.fighters.get(self._view.followed or 0)
            if not subject or is_out(subject, self._world):
                self._turn(1)

    @property
    def _active(self) -> bool:
        me = self._world.me
        return not me or is_out(me, self._world)

    @property
    def _direction(self) -> Point:
        if self._d_pad:
            ways = [_D_PAD[button] for button in self._d_pad]
            return sum(x for x, _y in ways), sum(y for _x, y in ways)
        return self._bindings.left_stick if self._bindings.gamepad else self._bindings.key_direction

    def _standing(self) -> list[DrawnFighter]:
        return [fighter for fighter in self._world.contestants if fighter.alive]

    def _turn(self, step: int) -> None:
        if ids := sorted((fighter.id for fighter in self._standing()), reverse=step < 0):
            current = self._view.followed or 0
            self._view.follow(next((id for id in ids if (id - current) * step > 0), ids[0]))

    def _pick(self, position: tuple[int, int]) -> None:
        spot = self._view.camera.to_world(position)
        distances = ((math.dist(spot, (fighter.x, fighter.y)), fighter.id) for fighter in self._standing())
        reach, id = min(distances, default=(math.inf, 0))
        if reach < _PICK_RADIUS:
            self._view.follow(id)
        else:
            self._turn(1)
