"""The help screen, and the briefing that holds a newcomer's match until they have read the controls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pygame

from game.client.world import ClientWorld
from game.common.phrases import N_
from game.sim.combat.characters import Character
from game.sim.combat.effects import EFFECTS, Effect
from game.sim.rules import Rules
from game.sim.terrain.settings import KEG_DAMAGE, PROP_RESPAWN, VENT_BEAT, VENT_DAMAGE
from game.view import palette
from game.view.app import App
from game.view.art.pictures import icon
from game.view.art.samples import samples
from game.view.input.bindings import Bindings
from game.view.input.keyboard import key_label
from game.view.plates import plate
from game.view.scenes.characters import own_character, usual_rules
from game.view.scenes.menu import Choice, Menu, button_row, centred_panel
from game.view.scenes.mode_help import TIPS, lay_out_modes
from game.view.scenes.move_cards import lay_out_moves
from game.view.text.language import _
from game.view.text.names import character_name, described
from game.view.widgets.controls import Button, Style
from game.view.widgets.page import Box, Label, Page
from game.view.widgets.picker import tiles

_DEFENCES = N_("Dash"), N_("Guard"), N_("Parry")
_PASSES, _STOPS, _FAILS = N_("Passes through"), N_("Stops it"), N_("No use")
_ANSWERS = {
    (N_("Projectile"), N_("Flies at you")): (_PASSES, _STOPS, N_("Sends it back")),
    (N_("Blow"), N_("Winds up, close by")): (_PASSES, _STOPS, N_("Stuns the striker")),
    (N_("Grab"), N_("Seizes and throws")): (_PASSES, _FAILS, _FAILS),
    (N_("Ground attack"), N_("Is marked first")): (_PASSES, _FAILS, _FAILS),
}
_TIPS = (
    N_("A guard covers only the front, slows you, and wears out. If it breaks, you are stunned."),
    N_("Being knocked into a wall stuns. After any stun, no other takes hold for a moment."),
    N_("Fighting charges your special. Out of the fight, your health comes back."),
)
_TERRAIN = {  # by a mark that shows it
    "X": (N_("Pit"), N_("A knock-back into one is a knock-out. You never walk in, and a dash can clear it.")),
    "W": (N_("Deep water"), N_("As deadly as a pit. Water without a striped edge only stands in the way.")),
    "C": (N_("Crate"), N_("Cover that any attack breaks. It is back after {respawn:g} s.")),
    "K": (
        N_("Powder keg"),
        N_("Any attack lights it. It does {blast:g} damage to friend and foe, and lights other kegs."),
    ),
    "*": (N_("Fire vent"), N_("Every {beat:g} s it glows, and then burns for {fire:g} damage.")),
    ">": (N_("Spring pad"), N_("Step on it to be thrown along its arrow, over anything.")),
}
_PICKUP_NAMES = {"health": N_("Health"), "haste": N_("Haste"), "shield": N_("Shield"), "pierce": N_("Pierce")}


def shown_character(world: ClientWorld) -> Character:
    """The player's own, or any for a watcher."""
    return world.me.state.character if world.me else world.rules.playable[0]


@dataclass(eq=False)
class Help(Menu):
    """It leaves out what `rules` do not have."""

    rules: Rules
    character: Character
    _tab = 0
    _goal = ""  # whose rules the Modes tab shows, once the player has chosen

    def build(self, page: Page) -> None:
        x, y, width, height = centred_panel(page, 860, 490, _("How to fight"))
        tabs: dict[str, Callable[[Page, Box], None]] = {_("Moves"): self._moves}
        if self.rules.guard_time and self.rules.dodge_time and self.rules.dash_distance:
            tabs[_("What beats what")] = self._answers
        if self.rules.pickups:
            tabs[_("Pickups")] = self._pickups
        if self.rules.has_characters:
            tabs[_("Terrain")] = self._terrain
            tabs[_("Modes")] = self._modes
        pitch = min(200, (width + 10) / len(tabs))
        for index, caption in enumerate(tabs):
            style: Style = "primary" if index == self._tab else "plain"
            Button(
                page, (x + index * pitch, y, pitch - 10, 38), caption, partial(self._open, index), style, 16
            )
        list(tabs.values())[self._tab](page, (x - 8, y + 44, width + 16, height - 88))
        Button(page, (x + width - 160, y + height - 38, 160, 40), _("Back"), self.back)

    def _open(self, tab: int) -> None:
        self._tab = tab
        self.rebuild()

    def _show_goal(self, goal: str) -> None:
        self._goal = goal
        self.rebuild()

    def _modes(self, page: Page, area: Box) -> None:
        goal = self._goal or str(self.rules.goal)
        lay_out_modes(page, area, goal if goal in TIPS else next(iter(TIPS)), self._show_goal)

    def _moves(self, page: Page, area: Box) -> None:
        x, y, width, height = area
        lay_out_moves(
            page, (x, y, width, height - 50), self.character, self.rules, self.app.settings.bindings
        )
        words = _how_to_aim(self.app.settings.bindings)
        if self.rules.has_characters:
            row = _("The lower row belongs to your character: {name}.")
            words += " " + row.format(name=character_name(self.character.name))
        if not self.app.settings.bindings.gamepad:
            words += " " + _("{keys} and the arrow keys walk too.").format(
                keys=" ".join(map(key_label, "wasd"))
            )
        Label(page, (x + 8, y + height - 50, width - 16, 44), words, 15, palette.MUTED)

    def _answers(self, page: Page, area: Box) -> None:
        x, y, width, _height = area
        for name, box in zip(_DEFENCES, tiles((x + 4, y, width - 8, 32), 4, 4)[1:], strict=True):
            Label(page, box, _(name), 17, palette.GOLD, "centre")
        cells = iter(tiles((x + 4, y + 28, width - 8, 196), 16, 4))
        for (kind, sign), outcomes in _ANSWERS.items():
            left, top, room, _tall = box = next(cells)
            page.well(box)
            Label(page, (left + 12, top + 2, room - 20, 23), _(kind), 16, palette.GOLD)
            Label(page, (left + 12, top + 24, room - 20, 17), _(sign), 12, palette.MUTED)
            for outcome in outcomes:
                box, colour = next(cells), palette.RED if outcome == _FAILS else palette.GREEN
                fill = palette.mix(palette.NIGHT, colour, 0.12 if outcome in (_PASSES, _STOPS) else 0.26)
                page.picture(plate(page.rect(box).size, page.px(9), fill), box)
                Label(page, box, _(outcome), 16, palette.lit(colour, 0.5), "centre")
        for index, tip in enumerate(_TIPS):
            Label(page, (x + 8, y + 232 + index * 25, width - 16, 25), _(tip), 15)

    def _pickups(self, page: Page, area: Box) -> None:
        x, y, width, height = area
        pickups = {name: effect for name, effect in EFFECTS.items() if effect.tile}
        boxes = tiles((x, y, width, height - 50), len(pickups), 2 if len(pickups) <= 6 else 3, gap=8)
        for (name, effect), box in zip(pickups.items(), boxes, strict=True):
            left, top, room, tall = box
            side, middle = min(tall - 30, 76), top + tall / 2
            page.well(box)
            page.picture(icon(name, page.px(side)), (left + 16, top, side, tall))
            left, room = left + side + 32, room - side - 42
            title = _(_PICKUP_NAMES[name]) if name in _PICKUP_NAMES else name.title()
            Label(page, (left, middle - 36, room, 28), title, 20, palette.lit(effect.colour))
            Label(page, (left, middle - 8, room, 22), described(effect.about), 16)
            Label(page, (left, middle + 14, room, 20), _extent(effect, self.rules), 14, palette.MUTED)
        words = _("Walk over one to take it. It comes back after {seconds:g} s.")
        note = x + 8, y + height - 50, width - 16, 44
        Label(page, note, words.format(seconds=self.rules.pickup_respawn), 15, palette.MUTED)

    def _terrain(self, page: Page, area: Box) -> None:
        settings = {"blast": KEG_DAMAGE, "respawn": PROP_RESPAWN, "beat": VENT_BEAT, "fire": VENT_DAMAGE}
        figures = {name: setting.of(self.rules) for name, setting in settings.items()}
        boxes = tiles(area, len(_TERRAIN), 2, gap=8)
        side = boxes[0][3] - 16
        pictures = samples("".join(_TERRAIN), page.px(side))
        for (name, about), picture, box in zip(_TERRAIN.values(), pictures, boxes, strict=True):
            left, top, room, tall = box
            page.well(box)
            page.picture(picture, (left + 8, top, side, tall))
            left, room = left + side + 20, room - side - 28
            Label(page, (left, top + 6, room, 26), _(name), 18, palette.GOLD)
            Label(page, (left, top + 33, room, tall - 36), _(about).format(**figures), 14, align="top")


def _how_to_aim(bindings: Bindings) -> str:
    return _("The right stick aims.") if bindings.gamepad else _("Every move aims at the cursor.")


def _extent(effect: Effect, rules: Rules) -> str:
    if effect.duration:
        return _("Lasts {seconds:g} s").format(seconds=effect.duration.of(rules))
    return _("Up to {points:g} points").format(points=effect.heal.of(rules)) if effect.heal else ""


@dataclass(eq=False)
class Briefing(Menu):
    """A match waits beneath it, or `then` leads to one. Trying any control ends it, as the button does."""

    rules: Rules
    character: Character
    then: Callable[[], object] = lambda: None

    def build(self, page: Page) -> None:
        heading = _("Your character: {name}") if self.rules.has_characters else _("Controls")
        heading = heading.format(name=character_name(self.character.name))
        inside = x, y, width, _height = centred_panel(page, 800, 420, heading)
        bindings = self.app.settings.bindings
        lay_out_moves(page, (x - 8, y - 8, width + 16, 252), self.character, self.rules, bindings)
        words = _how_to_aim(bindings) + " " + _("Take your time: nobody can hit you yet.")
        Label(page, (x, y + 246, width, 32), words, 15, palette.MUTED, "centre")
        button_row(page, inside, [Choice(_("Fight"), self._go_on, "primary")])

    def handle(self, event: pygame.Event) -> None:
        if self.app.settings.bindings.pressed(event):
            self.app.sound.play("click")
            self._go_on()
        else:
            super().handle(event)

    def _go_on(self) -> None:
        self.back()
        self.then()


def when_briefed(app: App, then: Callable[[], object]) -> None:
    """A match with other people cannot wait for a newcomer, who therefore reads the controls before it."""
    if app.settings.seen_controls:
        then()
    else:
        app.push(Briefing(app, usual_rules(), own_character(app), then))
