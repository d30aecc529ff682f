"""Gamepads, through SDL's controller mappings, which give every model the layout of an Xbox pad.

A button reaches the scenes as a key event. Its `pad` is the button's name, which is what bindings go by, and
its `key` is what the button means in a menu. So whatever the keyboard can work, a gamepad can work too.
"""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, field

import pygame
from pygame._sdl2 import controller

from game.common.text import clean
from game.sim.units import Point

STICKS_MOVED = pygame.event.custom_type()  # with `left` and `right`, each no longer than 1
PLUGGED_IN = pygame.event.custom_type()  # with `name`
UNPLUGGED = pygame.event.custom_type()  # with `name`, and whether it `had_controls`
TYPING_WANTED = pygame.event.custom_type()  # with the `field` that the screen keyboard is to type into

_BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: "a",
    pygame.CONTROLLER_BUTTON_B: "b",
    pygame.CONTROLLER_BUTTON_X: "x",
    pygame.CONTROLLER_BUTTON_Y: "y",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "lb",
    pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "rb",
    pygame.CONTROLLER_BUTTON_LEFTSTICK: "ls",
    pygame.CONTROLLER_BUTTON_RIGHTSTICK: "rs",
    pygame.CONTROLLER_BUTTON_BACK: "back",
    pygame.CONTROLLER_BUTTON_START: "start",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "right",
}
_TRIGGERS = {pygame.CONTROLLER_AXIS_TRIGGERLEFT: "lt", pygame.CONTROLLER_AXIS_TRIGGERRIGHT: "rt"}
_LEFT_STICK = pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY
_RIGHT_STICK = pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY
# Start always opens the menu, so that no binding can lock a player out.
BINDABLE = tuple(name for name in (*_BUTTONS.values(), *_TRIGGERS.values()) if name != "start")

_ARROWS = {"up": pygame.K_UP, "down": pygame.K_DOWN, "left": pygame.K_LEFT, "right": pygame.K_RIGHT}
_STEPS = _ARROWS | {f"stick {name}": key for name, key in _ARROWS.items()}
_KEYS = {
    **_STEPS,
    **{"a": pygame.K_SPACE, "b": pygame.K_ESCAPE, "start": pygame.K_ESCAPE},
    # These follow a fighter, skip through a replay, and set its speed.
    **{"lb": pygame.K_q, "rb": pygame.K_e, "lt": pygame.K_j, "rt": pygame.K_l},
    **{"x": pygame.K_MINUS, "y": pygame.K_EQUALS},
}
_LABELS = {"back": "Select", "start": "Start", "up": "↑", "down": "↓", "left": "←", "right": "→"}
_PRINTED = {  # where a maker prints something else on the button, by a pattern in the pad's name
    r"\bps[345]\b|dualshock|dualsense|playstation": {
        **{"a": "×", "b": "○", "x": "□", "y": "△", "back": "Share", "start": "Options"},
        **{"lb": "L1", "rb": "R1", "lt": "L2", "rt": "R2", "ls": "L3", "rs": "R3"},
    },
    r"nintendo|joy-con": {"lb": "L", "rb": "R", "lt": "ZL", "rt": "ZR", "back": "-", "start": "+"},
}
_NAME_LIMIT = 60
_FULL_TILT = 0.95  # few sticks reach 1 all the way round
# An axis counts as a button from the first value until it falls below the second, so that it cannot chatter.
_TRIGGER_PULL, _STICK_PUSH = (0.35, 0.2), (0.65, 0.4)
_LET_GO = 0.8  # the share of the dead zone that a stick must come back into
_REPEAT_DELAY, _REPEAT_INTERVAL = 0.4, 0.11  # seconds


def button_of(event: pygame.Event) -> str | None:
    """The name of the gamepad's button, if one is behind a key event."""
    return getattr(event, "pad", None)


def is_button(event: pygame.Event, *names: str) -> bool:
    return event.type == pygame.KEYDOWN and button_of(event) in names


def ask_for_screen_keyboard(field: pygame.Rect | None = None) -> None:
    """It keeps clear of `field`, or without one of the chat."""
    pygame.event.post(pygame.Event(TYPING_WANTED, field=field))


def button_label(button: str, pad_name: str) -> str:
    printed = next((labels for maker, labels in _PRINTED.items() if re.search(maker, pad_name.lower())), {})
    return (_LABELS | printed).get(button, button.upper())


@dataclass
class _Pad:
    device: controller.Controller
    name: str
    axes: dict[int, float] = field(default_factory=dict)

    def stick(self, axes: tuple[int, int], dead_zone: float) -> Point:
        """The dead zone is round, so it bends no direction. The tilt starts from nothing at its rim."""
        x, y = (self.axes.get(axis, 0) for axis in axes)
        if (tilt := math.hypot(x, y)) <= dead_zone:
            return 0, 0
        scale = min((tilt - dead_zone) / (_FULL_TILT - dead_zone), 1) / tilt
        return x * scale, y * scale


class Gamepads:
    """All that are plugged in. The one that was touched last has the controls."""

    def __init__(self) -> None:
        self._pads: dict[int, _Pad] = {}  # by SDL's instance id
        self._active: _Pad | None = None
        self._down: set[str] = set()
        self._sticks: tuple[Point, Point] = (0, 0), (0, 0)
        self._repeating, self._repeat_in = "", 0.0
        self._focused = True
        self._out: list[pygame.Event] = []
        with suppress(pygame.error):  # the game plays without them
            controller.init()
            self._open_new()
        self._out.clear()

    def translate(self, events: list[pygame.Event], dt: float, dead_zone: float) -> list[pygame.Event]:
        """A frame's events, with those of gamepads replaced by the ones that scenes act on."""
        for event in events:
            self._take(event, dead_zone)
        self._repeat_in -= dt
        if self._repeating in self._down and self._repeat_in <= 0:
            self._repeat_in = _REPEAT_INTERVAL
            self._emit(pygame.KEYDOWN, self._repeating, repeat=True)
        out, self._out = self._out, []
        return out

    def rumble(self, heavy: float, light: float, milliseconds: int) -> None:
        """The two motors run from 0 to 1. A pad without them does nothing."""
        if self._active and self._focused:
            self._active.device.rumble(heavy, light, milliseconds)

    def close(self) -> None:
        while self._pads:
            self._pads.popitem()[1].device.quit()
        self._active = None

    def _take(self, event: pygame.Event, dead_zone: float) -> None:
        pad = self._pads.get(getattr(event, "instance_id", -1))
        # Some drivers show one pad as two, and each press must still count once.
        may_take_over = self._focused and not self._down
        if event.type == pygame.CONTROLLERDEVICEADDED:
            self._open_new()
        elif event.type == pygame.CONTROLLERDEVICEREMOVED and pad:
            self._out.append(pygame.Event(UNPLUGGED, name=pad.name, had_controls=pad is self._active))
            self._activate(None if pad is self._active else self._active)
            self._pads.pop(event.instance_id).device.quit()
        elif event.type == pygame.CONTROLLERAXISMOTION and pad:
            pad.axes[event.axis] = event.value / 32767
            if may_take_over and abs(pad.axes[event.axis]) > _STICK_PUSH[0]:  # more than any drift
                self._activate(pad)
            self._active = self._active or (pad if self._focused else None)
            if pad is self._active:
                self._read_axes(pad, dead_zone)
        elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP) and pad:
            is_down = event.type == pygame.CONTROLLERBUTTONDOWN
            if is_down and may_take_over:
                self._activate(pad)
            if pad is self._active and event.button in _BUTTONS:
                self._set(_BUTTONS[event.button], is_down)
        else:
            if event.type in (pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED):
                self._focused = event.type == pygame.WINDOWFOCUSGAINED
                self._activate(self._active if self._focused else None)
            self._out.append(event)

    def _open_new(self) -> None:
        for index in filter(controller.is_controller, range(controller.get_count())):
            with suppress(pygame.error):  # it may be gone again
                device = controller.Controller(index)
                if (id := device.as_joystick().get_instance_id()) not in self._pads:
                    self._pads[id] = pad = _Pad(device, clean(device.name or "", _NAME_LIMIT) or "?")
                    self._out.append(pygame.Event(PLUGGED_IN, name=pad.name))

    def _activate(self, pad: _Pad | None) -> None:
        """Whatever the last one was holding is let go."""
        if pad is not self._active:
            for name in sorted(self._down):
                self._set(name, False)
            self._move_sticks((0, 0), (0, 0))
            self._active = pad

    def _read_axes(self, pad: _Pad, dead_zone: float) -> None:
        left, right = (
            pad.stick(axes, dead_zone * (_LET_GO if any(before) else 1))
            for axes, before in zip((_LEFT_STICK, _RIGHT_STICK), self._sticks, strict=True)
        )
        self._move_sticks(left, right)
        for axis, name in _TRIGGERS.items():
            self._set(name, pad.axes.get(axis, 0) > _TRIGGER_PULL[name in self._down])
        x, y = (pad.axes.get(axis, 0) for axis in _LEFT_STICK)
        pushes = {"stick left": -x, "stick right": x, "stick up": -y, "stick down": y}
        for name in pushes.keys() & self._down:
            self._set(name, pushes[name] > _STICK_PUSH[1])
        if not pushes.keys() & self._down:  # one at a time, so that a slanted push is one step in a menu
            name = max(pushes, key=pushes.__getitem__)
            self._set(name, pushes[name] > _STICK_PUSH[0])

    def _move_sticks(self, left: Point, right: Point) -> None:
        if (left, right) != self._sticks:
            self._sticks = left, right
            name = self._active.name if self._active else ""
            self._out.append(pygame.Event(STICKS_MOVED, left=left, right=right, pad_name=name))

    def _set(self, name: str, is_down: bool) -> None:
        if is_down != (name in self._down):
            self._down ^= {name}
            self._emit(pygame.KEYDOWN if is_down else pygame.KEYUP, name)
            if is_down and name in _STEPS:
                self._repeating, self._repeat_in = name, _REPEAT_DELAY

    def _emit(self, kind: int, name: str, repeat: bool = False) -> None:
        key, pad_name = _KEYS.get(name, pygame.K_UNKNOWN), self._active.name if self._active else ""
        self._out.append(pygame.Event(kind, key=key, mod=0, pad=name, pad_name=pad_name, repeat=repeat))
