"""Which key, mouse button or gamepad button does what, and which of them are held.

An input is named as in the settings file: "space", "mouse 3", or "q" for the place of Q on a US keyboard.
"""

import re
import unicodedata
from collections.abc import Mapping
from enum import StrEnum

import pygame

from game.common.phrases import N_
from game.sim.units import Point
from game.view.input.gamepad import BINDABLE, STICKS_MOVED, button_label, button_of
from game.view.input.keyboard import is_place, key_label, key_name, keycode_of, place_of, place_typing, twins
from game.view.text.language import _


class Action(StrEnum):
    WALK = "walk"
    ATTACK = "attack"
    DASH = "dash"
    SKILL = "skill"
    SPECIAL = "special"
    GUARD = "guard"
    CHAT = "chat"
    TEAM_CHAT = "team_chat"
    SCORES = "scores"
    OVERLAY = "overlay"


# Each action's name on screen, its usual key or mouse button, and its usual gamepad button. The moves are on
# the shoulders, so that the thumbs can stay on the sticks. The left stick always walks.
_ACTIONS = {
    Action.WALK: (N_("Walk"), "mouse 1", ""),
    Action.ATTACK: (N_("Attack"), "mouse 3", "rt"),
    Action.DASH: (N_("Dash"), "space", "lb"),
    Action.SKILL: (N_("Skill"), "q", "rb"),
    Action.SPECIAL: (N_("Special"), "e", "y"),
    Action.GUARD: (N_("Guard"), "f", "lt"),
    Action.CHAT: (N_("Chat"), "return", "up"),
    Action.TEAM_CHAT: (N_("Team chat"), "t", "down"),
    Action.SCORES: (N_("Scoreboard"), "tab", "back"),
    Action.OVERLAY: (N_("Network graphs"), "f3", "rs"),
}
ACTION_NAMES = {action: name for action, (name, _key, _button) in _ACTIONS.items()}
DEFAULTS = {action: key for action, (_name, key, _button) in _ACTIONS.items()}
GAMEPAD_DEFAULTS = {action: button for action, (_name, _key, button) in _ACTIONS.items() if button}
SLOT_ACTIONS = Action.ATTACK, Action.SKILL, Action.SPECIAL  # for a character's abilities, by slot
# The menu and full screen keep their keys, so that no binding can lock a player out.
RESERVED = frozenset({"escape", "f11"})

# Each of these walks, unless the player has given it an action.
_DIRECTIONS = {
    **dict.fromkeys((pygame.K_w, pygame.K_UP), (0, -1)),
    **dict.fromkeys((pygame.K_a, pygame.K_LEFT), (-1, 0)),
    **dict.fromkeys((pygame.K_s, pygame.K_DOWN), (0, 1)),
    **dict.fromkeys((pygame.K_d, pygame.K_RIGHT), (1, 0)),
}
_MOUSE_NUDGE = 3  # pixels; a smaller motion may be only a knock on the desk
_STICK_NUDGE = 0.15  # a smaller tilt may be only drift
_WHEEL = (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN)
_LABELS = {
    "mouse 1": N_("Left click"),
    "mouse 2": N_("Middle click"),
    "mouse 3": N_("Right click"),
    "space": N_("Space"),
    "return": N_("Enter"),
}


def input_of(event: pygame.Event) -> str | None:
    """The name of the key or mouse button that went down or up in `event`."""
    if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        return None if event.button in _WHEEL else f"mouse {event.button}"
    if event.type in (pygame.KEYDOWN, pygame.KEYUP) and not button_of(event):
        return key_name(place_of(event)) or None
    return None


def parse_button(written: object) -> str | None:
    name = written.strip().lower() if isinstance(written, str) else None
    return name if name in BINDABLE else None


def parse_input(written: object) -> str | None:
    """The name that `input_of` gives to what a player wrote, if that can be bound."""
    if not isinstance(written, str):
        return None
    name = " ".join(written.lower().split())
    if len(name) == 1:
        if unicodedata.category(name) in ("Cc", "Cs"):
            return None
        return name if is_place(name) else place_typing(name) or name
    if re.fullmatch(r"mouse (?![45]$)[1-9][0-9]?", name):
        return name
    try:
        name = "return" if name == "enter" else key_name(pygame.key.key_code(name))
    except ValueError:
        return None
    return name if name and name not in RESERVED else None


class Bindings:
    def __init__(self, chosen: Mapping[Action, str] = DEFAULTS) -> None:
        self.inputs = with_defaults(chosen)
        self.buttons = dict(GAMEPAD_DEFAULTS)
        self.gamepad = ""  # its name, while it is the device that was used last
        self.left_stick: Point = 0, 0
        self.right_stick: Point = 0, 0
        self._down: dict[str, Action | None] = {}
        self._directions: dict[str, tuple[int, int]] = {}

    @property
    def key_direction(self) -> tuple[int, int]:
        """Where the held keys lead. Opposite ones cancel out."""
        held = set(self._directions.values())
        return sum(x for x, _y in held), sum(y for _x, y in held)

    def bind(self, action: Action, name: str) -> None:
        _swap_in(self.inputs, action, name)

    def bind_button(self, action: Action, button: str) -> None:
        _swap_in(self.buttons, action, button)

    def pressed(self, event: pygame.Event) -> Action | None:
        """A key that has no action of its own does what its twin on the keypad does, and the reverse."""
        if event.type == pygame.MOUSEBUTTONDOWN:
            return self._owner(input_of(event))
        if event.type != pygame.KEYDOWN:
            return None
        if button := button_of(event):
            return None if event.repeat else _action_on(self.buttons, button)
        place = place_of(event)
        keys = sorted(twins(place), key=lambda twin: twin != event.key)  # Num Lock says which is first
        return next(filter(None, (self._owner(key_name(key)) for key in (place, *keys))), None)

    def held(self, action: Action) -> bool:
        return action in self._down.values()

    def is_down(self, button: str) -> bool:
        """On the gamepad."""
        return f"gamepad {button}" in self._down

    def track(self, event: pygame.Event) -> None:
        """The loop shows every event here, which keeps `held` true to what happened."""
        self._note_device(event)
        button = button_of(event)
        if event.type == pygame.WINDOWFOCUSLOST:
            self._down.clear()
            self._directions.clear()
        elif event.type == STICKS_MOVED:
            self.left_stick, self.right_stick = event.left, event.right
        elif name := f"gamepad {button}" if button else input_of(event):
            if event.type in (pygame.MOUSEBUTTONUP, pygame.KEYUP):
                self._down.pop(name, None)
                self._directions.pop(name, None)
            elif event.type == pygame.MOUSEBUTTONDOWN or button:
                self._down.setdefault(name, self.pressed(event))
            else:
                self._learn_place(key_name(keycode_of(event)), name)
                self._down[name] = self.pressed(event)
                way = _DIRECTIONS.get(place_of(event)) or _DIRECTIONS.get(event.key)  # the latter on a keypad
                if way and not self._down[name]:
                    self._directions[name] = way

    def label(self, action: Action) -> str:
        """On the device that was used last."""
        return self.gamepad_label(action) if self.gamepad else self.key_label(action)

    def prompt(self, key: str, button: str) -> str:
        """For what is not an action: the words `key`, or the label of `button` if a gamepad is in use."""
        return button_label(button, self.gamepad) if self.gamepad else key

    def gamepad_label(self, action: Action) -> str:
        return button_label(self.buttons[action], self.gamepad) if action in self.buttons else _("Left stick")

    def key_label(self, action: Action) -> str:
        name = self.inputs[action]
        if name in _LABELS:
            return _(_LABELS[name])
        if name.startswith("mouse "):
            return _("Mouse {number}").format(number=name.removeprefix("mouse "))
        return key_label(name)

    def _owner(self, name: str | None) -> Action | None:
        return _action_on(self.inputs, name)

    def _note_device(self, event: pygame.Event) -> None:
        if event.type == STICKS_MOVED:
            if max(map(abs, (*event.left, *event.right))) > _STICK_NUDGE:
                self.gamepad = event.pad_name
        elif event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self.gamepad = getattr(event, "pad_name", "")
        elif event.type == pygame.MOUSEMOTION and sum(map(abs, getattr(event, "rel", ()))) > _MOUSE_NUDGE:
            self.gamepad = ""

    def _learn_place(self, character: str, place: str) -> None:
        """A stored "ф" has no place until a layout with that letter is in use."""
        if character != place and not is_place(character) and (action := self._owner(character)):
            others = {other: name for other, name in self.inputs.items() if name != place}
            self.inputs = with_defaults({**others, action: place})


def _action_on(table: Mapping[Action, str], name: str | None) -> Action | None:
    return next((action for action, bound in table.items() if bound == name), None)


def _swap_in(table: dict[Action, str], action: Action, name: str) -> None:
    """An action that already had this input takes the old one of `action`, so none is left without."""
    if rival := _action_on(table, name):
        table[rival] = table[action]
    table[action] = name


def with_defaults(
    chosen: Mapping[Action, str], defaults: Mapping[Action, str] = DEFAULTS
) -> dict[Action, str]:
    """`chosen` has no input twice. An action whose default is taken gets the one that the taker left."""
    takers = {name: action for action, name in chosen.items()}

    def free(name: str) -> str:
        return free(defaults[takers[name]]) if name in takers else name

    return {action: chosen.get(action) or free(default) for action, default in defaults.items()}
