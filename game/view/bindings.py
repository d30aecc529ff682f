"""Which key or mouse button does what. An input is named as in the settings file: "space", "mouse 3"."""

from collections.abc import Mapping
from enum import StrEnum

import pygame

from game.view.language import N_, _


class Action(StrEnum):
    WALK = "walk"
    ATTACK = "attack"
    DASH = "dash"
    CHAT = "chat"
    TEAM_CHAT = "team_chat"
    SCORES = "scores"
    OVERLAY = "overlay"


DEFAULTS: Mapping[Action, str] = {
    Action.WALK: "mouse 1",
    Action.ATTACK: "mouse 3",
    Action.DASH: "space",
    Action.CHAT: "return",
    Action.TEAM_CHAT: "t",
    Action.SCORES: "tab",
    Action.OVERLAY: "f3",
}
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
        return pygame.key.name(event.key, use_compat=False).lower() or None
    return None


class Bindings:
    def __init__(self, inputs: Mapping[Action, str] = DEFAULTS) -> None:
        self.inputs = {**DEFAULTS, **inputs}
        self._down: set[str] = set()

    def bind(self, action: Action, name: str) -> None:
        """An action that already had this input takes the old one of `action`, so none is left without."""
        if rival := self._action(name):
            self.inputs[rival] = self.inputs[action]
        self.inputs[action] = name

    def pressed(self, event: pygame.Event) -> Action | None:
        down = event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN)
        return self._action(input_of(event)) if down else None

    def held(self, action: Action) -> bool:
        return self.inputs[action] in self._down

    def track(self, event: pygame.Event) -> None:
        """The loop shows every event here, which keeps `held` true to what happened."""
        if event.type == pygame.WINDOWFOCUSLOST:
            self._down.clear()
        elif name := input_of(event):
            if event.type in (pygame.MOUSEBUTTONDOWN, pygame.KEYDOWN):
                self._down.add(name)
            else:
                self._down.discard(name)

    def label(self, action: Action) -> str:
        name = self.inputs[action]
        if name in _LABELS:
            return _(_LABELS[name])
        if name.startswith("mouse "):
            return _("Mouse {number}").format(number=name.removeprefix("mouse "))
        return name.title()

    def _action(self, name: str | None) -> Action | None:
        return next((action for action, bound in self.inputs.items() if bound == name), None)
