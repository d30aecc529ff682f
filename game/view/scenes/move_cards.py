"""The cards that explain a move, for the character screen, the help and the briefing."""

from typing import NamedTuple

import pygame

from game.common.phrases import N_
from game.sim.combat.characters import Character, Slot
from game.sim.rules import Rules
from game.view import palette, text
from game.view.app import theme_picture
from game.view.art.ability_icons import ability_icon, move_icon
from game.view.input.bindings import ACTION_NAMES, Action, Bindings
from game.view.plates import plate
from game.view.text.language import _
from game.view.text.names import described
from game.view.widgets.page import Box, Label, Page
from game.view.widgets.picker import tiles

SLOT_ACTIONS = {Slot.ATTACK: Action.ATTACK, Slot.SKILL: Action.SKILL, Slot.SPECIAL: Action.SPECIAL}
# Each is worded for the mouse, and then for a gamepad.
_WALK = N_("Walk to the cursor. Hold it to keep steering."), N_("Walk the way that you push it.")
_DASH = N_("A quick step toward the cursor."), N_("A quick step the way that you walk.")
_DODGE = (
    N_("A quick step toward the cursor that passes through any attack."),
    N_("A quick step the way that you walk, which passes through any attack."),
)
_GUARD = (
    N_("Hold it to stop attacks from the cursor's side. Tap it just in time to parry."),
    N_("Hold it to stop attacks from where you aim. Tap it just in time to parry."),
)
_RAY = N_("Strikes at once, along a line to the cursor."), N_("Strikes at once, along the line of your aim.")
_ICON = 42


class MoveCard(NamedTuple):
    icon: pygame.Surface
    name: str
    key: str
    note: str  # beside the key
    about: str

    def lay_out(self, page: Page, box: Box) -> None:
        x, y, width, height = box
        page.picture(self.icon, (x + 7, y + 7, _ICON, _ICON), over=True)
        left, room = x + _ICON + 14, width - _ICON - 19
        Label(page, (left, y + 5, room, 23), self.name, 16, palette.GOLD)
        taken = _key_cap(page, left, y + 30, room, self.key) + 6
        if text.width(self.note, page.px(11)) < page.px(room - taken):
            Label(page, (left + taken, y + 30, room - taken, 18), self.note, 11, palette.MUTED)
        Label(page, (x + 9, y + 54, width - 18, height - 58), self.about, 14, align="top")


def ability_cards(page: Page, character: Character, bindings: Bindings) -> dict[Slot, MoveCard]:
    return {
        slot: MoveCard(
            ability_icon(ability, page.px(_ICON)),
            _(ACTION_NAMES[action]) if ability.ray else described(ability.name),
            bindings.label(action),
            "" if ability.ray else _(ACTION_NAMES[action]),
            _aimed(_RAY, bindings) if ability.ray else described(ability.about),
        )
        for slot, action in SLOT_ACTIONS.items()
        if (ability := character.ability(slot))
    }


def lay_out_moves(page: Page, area: Box, character: Character, rules: Rules, bindings: Bindings) -> None:
    """All that `character` can do under `rules`."""

    def card(action: Action, about: str) -> MoveCard:
        side = page.px(_ICON)
        icon = theme_picture("walk", side) if action is Action.WALK else move_icon(action.value, side)
        return MoveCard(icon, _(ACTION_NAMES[action]), bindings.label(action), "", about)

    cards = [card(Action.WALK, _aimed(_WALK, bindings))]
    if rules.dash_distance:
        cards.append(card(Action.DASH, _aimed(_DODGE if rules.dodge_time else _DASH, bindings)))
    if rules.guard_time:
        cards.append(card(Action.GUARD, _aimed(_GUARD, bindings)))
    cards += ability_cards(page, character, bindings).values()
    for each, box in zip(cards, tiles(area, 6, 3, gap=8), strict=False):
        page.well(box)
        each.lay_out(page, box)


def _aimed(words: tuple[str, str], bindings: Bindings) -> str:
    return _(words[bool(bindings.gamepad)])


def _key_cap(page: Page, x: float, y: float, room: float, key: str) -> float:
    """Returns its width."""
    width = min(max(text.width(key, page.px(11)) / page.scale + 14, 22), room)
    for height, colour in ((19, palette.MUTED), (16.5, palette.PAPER)):
        box = x, y, width, height
        page.picture(plate(page.rect(box).size, page.px(5), colour), box, over=True)
    Label(page, (x + 2, y, width - 4, 16.5), key, 11, palette.INK, "centre")
    return width
