"""Which key or mouse button does what.

An input is named as in the settings file: "space", "mouse 3", or "q" for the place of Q on a US keyboard.
"""

import re
import unicodedata
from collections.abc import Mapping
from enum import StrEnum

import pygame

from game.common.phrases import N_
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


DEFAULTS: Mapping[Action, str] = {
    Action.WALK: "mouse 1",
    Action.ATTACK: "mouse 3",
    Action.DASH: "space",
    Action.SKILL: "q",
    Action.SPECIAL: "e",
    Action.GUARD: "f",
    Action.CHAT: "return",
    Action.TEAM_CHAT: "t",
    Action.SCORES: "tab",
    Action.OVERLAY: "f3",
}
ACTION_NAMES = {
    Action.WALK: N_("Walk"),
    Action.ATTACK: N_("Attack"),
    Action.DASH: N_("Dash"),
    Action.SKILL: N_("Skill"),
    Action.SPECIAL: N_("Special"),
    Action.GUARD: N_("Guard"),
    Action.CHAT: N_("Chat"),
    Action.TEAM_CHAT: N_("Team chat"),
    Action.SCORES: N_("Scoreboard"),
    Action.OVERLAY: N_("Network graphs"),
}
SLOT_ACTIONS = Action.ATTACK, Action.SKILL, Action.SPECIAL  # for a character's abilities, by slot
# The menu and full screen keep their keys, so that no binding can lock a player out.
RESERVED = frozenset({"escape", "f11"})

_WHEEL = (pygame.BUTTON_WHEELUP, pygame.BUTTON_WHEELDOWN)
_LABELS = {
    "mouse 1": N_("Left click"),
    "mouse 2": N_("Middle click"),
    "mouse 3": N_("Right click"),
    "space": N_("Space"),
    "return": N_("Enter"),
}


def input_of(event: pygame.Event) -> str | None:
    """The name of the key or button that went down or up in `event`."""
    if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        return None if event.button in _WHEEL else f"mouse {event.button}"
    if event.type in (pygame.KEYDOWN, pygame.KEYUP):
        return key_name(place_of(event)) or None
    return None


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
        self.inputs = _with_defaults(chosen)
        self._down: dict[str, Action | None] = {}

    def bind(self, action: Action, name: str) -> None:
        """An action that already had this input takes the old one of `action`, so none is left without."""
        if rival := self._owner(name):
            self.inputs[rival] = self.inputs[action]
        self.inputs[action] = name

    def pressed(self, event: pygame.Event) -> Action | None:
        """A key that has no action of its own does what its twin on the keypad does, and the reverse."""
        if event.type == pygame.MOUSEBUTTONDOWN:
            return self._owner(input_of(event))
        if event.type != pygame.KEYDOWN:
            return None
        place = place_of(event)
        keys = sorted(twins(place), key=lambda twin: twin != event.key)  # Num Lock says which is first
        return next(filter(None, (self._owner(key_name(key)) for key in (place, *keys))), None)

    def held(self, action: Action) -> bool:
        return action in self._down.values()

    def track(self, event: pygame.Event) -> None:
        """The loop shows every event here, which keeps `held` true to what happened."""
        if event.type == pygame.WINDOWFOCUSLOST:
            self._down.clear()
        elif name := input_of(event):
            if event.type == pygame.KEYDOWN:
                self._learn_place(key_name(keycode_of(event)), name)
            if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN):
                self._down[name] = self.pressed(event)
            else:
                self._down.pop(name, None)

    def label(self, action: Action) -> str:
        name = self.inputs[action]
        if name in _LABELS:
            return _(_LABELS[name])
        if name.startswith("mouse "):
            return _("Mouse {number}").format(number=name.removeprefix("mouse "))
        return key_label(name)

    def _owner(self, name: str | None) -> Action | None:
        return next((action for action, bound in self.inputs.items() if bound == name), None)

    def _learn_place(self, character: str, place: str) -> None:
        """A stored "ф" has no place until a layout with that letter is in use."""
        if character != place and not is_place(character) and (action := self._owner(character)):
            others = {other: name for other, name in self.inputs.items() if name != place}
            self.inputs = _with_defaults({**others, action: place})


def _with_defaults(chosen: Mapping[Action, str]) -> dict[Action, str]:
    """`chosen` has no input twice. An action whose default is taken gets the one that the taker left."""
    takers = {name: action for action, name in chosen.items()}

    def free(name: str) -> str:
        return free(DEFAULTS[takers[name]]) if name in takers else name

    return {action: chosen.get(action) or free(default) for action, default in DEFAULTS.items()}
