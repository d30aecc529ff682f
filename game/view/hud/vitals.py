"""The panel of one fighter's health, cooldowns and timed effects, at the bottom."""

import functools
import math

import pygame

from game.client.drawn import DrawnFighter
from game.sim.combat.effects import EFFECTS
from game.sim.modes import MODES
from game.sim.rules import Rules
from game.view import palette
from game.view.hud import move_buttons, sides
from game.view.hud.cards import BODY, LEAD, MARGIN, Card, Gui, Looks, shape
from game.view.input.bindings import Bindings
from game.view.text.names import fighter_name

WIDTH, HEIGHT = 320, 56  # without characters, where it has a portrait and two buttons
_SLIM_BAR = 5 * move_buttons.SIDE - 6, 17
_PERCENT = 104, 34  # the plate that stands in for it in a mode without health
_JOLT = 5  # how far a hit knocks that plate up
_HAT = 6  # the figure stands this far out of its plate
_BUTTON = 46
_BAR_LEFT, _BAR_HEIGHT = 58, 22
_CORE_LINE = 5  # the bottom of the bar, which never gives way
_DIAL_STEPS = 32
_DRAIN = 0.7  # of full health a second: how fast the white trail of a hit shrinks
_LOW = 0.25


class Vitals:
    _trail = 0.0  # the share of the health bar that a recent hit still lights
    _percent, _jolt = 0, 0.0  # as last shown, and from 1 down to 0 after it has risen
    _gauge: tuple[Card, pygame.Rect] | None = None  # as last laid

    def update(self, dt: float, fighter: DrawnFighter | None) -> None:
        before, self._percent = self._percent, fighter.percent if fighter else 0
        self._jolt = 1 if self._percent > before else max(self._jolt - 4 * dt, 0)
        self._trail = max(fighter.hp / fighter.max_hp, self._trail - _DRAIN * dt) if fighter else 0

    @staticmethod
    def size(rules: Rules) -> tuple[float, float]:
        if rules.has_characters:
            gauge = _SLIM_BAR if MODES[rules.goal].has_health else _PERCENT
            return _SLIM_BAR[0], gauge[1] + move_buttons.HEIGHT
        return WIDTH, HEIGHT + _HAT

    def lay_out(self, gui: Gui, fighter: DrawnFighter, rules: Rules, bindings: Bindings | None) -> None:
        """`bindings` are given for the player's own fighter."""
        top = gui.height - MARGIN - self.size(rules)[1]
        if rules.has_characters:
            if MODES[rules.goal].has_health:
                gauge = self._bar(gui, fighter, *_SLIM_BAR)
            else:
                gauge = gui.card(_paint_percent, fighter.percent, self._jolt > 0.5)
            self._gauge = gauge, gui.lay(gauge, (gui.width / 2, top - _JOLT * self._jolt**2), "midtop")
            buttons = move_buttons.buttons(fighter, rules, bindings)
            for index, button in enumerate(buttons):
                x = gui.width / 2 + (index - len(buttons) / 2) * move_buttons.SIDE
                gui.lay(gui.card(move_buttons.paint, button), (x, top + gauge.height), "topleft")
        else:
            self._lay_with_portrait(gui, fighter, rules)
        active = [(name, math.ceil(left)) for name, left in fighter.effects.items() if EFFECTS[name].tile]
        for index, effect in enumerate(active):
            x = gui.width / 2 + (index - (len(active) - 1) / 2) * 62
            gui.lay(gui.card(_paint_effect, *effect), (x, top - 2 * rules.has_characters), "midbottom")

    def draw_health_again(self, surface: pygame.Surface) -> None:
        """Over whatever shows through the panel: the number, and a thin line of the bar."""
        if self._gauge and (core := self._gauge[0].core):
            surface.blit(core, self._gauge[1])

    def _lay_with_portrait(self, gui: Gui, fighter: DrawnFighter, rules: Rules) -> None:
        left, middle = (gui.width - WIDTH) / 2, gui.height - MARGIN - HEIGHT / 2
        cooldowns = {"attack": fighter.attack_cooldown / rules.attack_time}
        if rules.dash_distance:
            cooldowns["dash"] = fighter.dash_cooldown / rules.dash_cooldown
        buttons_left = WIDTH - len(cooldowns) * (_BUTTON + 4) - 2
        bar_width = buttons_left - _BAR_LEFT - 6
        back = gui.card(_paint_back, fighter_name(fighter), sides.looks(fighter), bar_width)
        gui.lay(back, gui.above_bottom(MARGIN), "midbottom")
        bar = self._bar(gui, fighter, bar_width, _BAR_HEIGHT)
        self._gauge = bar, gui.lay(bar, (left + _BAR_LEFT, middle - 2), "topleft")
        for index, (name, waiting) in enumerate(cooldowns.items()):
            button = gui.card(_paint_button, name, math.ceil(min(waiting, 1) * _DIAL_STEPS))
            gui.lay(button, (left + buttons_left + index * (_BUTTON + 4), middle), "midleft")

    def _bar(self, gui: Gui, fighter: DrawnFighter, width: float, height: float) -> Card:
        return gui.card(
            _paint_health, width, height, fighter.hp, fighter.max_hp, round(self._trail * 40) / 40
        )


def _paint_back(gui: Gui, name: str, looks: Looks, room: float) -> Card:
    card = gui.blank(WIDTH, HEIGHT + _HAT)
    card.plate((0, _HAT, WIDTH, HEIGHT), palette.NIGHT, 16)
    card.portrait(looks, (30, HEIGHT + _HAT - 2), 60)
    card.write(name, (_BAR_LEFT + 2, _HAT + 15), BODY, room=room)
    return card


def _paint_health(gui: Gui, width: float, outer: float, hp: int, full: int, trail: float) -> Card:
    card = gui.panel(width, outer, palette.PANEL, 8, palette.INK)
    share, inner, height = min(1, hp / full), width - 4, outer - 4
    colour = palette.RED if share <= _LOW else palette.GOLD if share <= 2 * _LOW else palette.GREEN
    card.plate((2, 2, inner * min(1, trail), height), palette.PAPER, 6)
    card.plate((2, 2, inner * share, height), palette.shaded(colour, 0.12), 6)
    card.plate((6, 4, inner * share - 8, outer / 2 - 6), palette.lit(colour, 0.35), 2.5)
    for quarter in (1, 2, 3):
        card.picture.fill(palette.INK, card.pixels((1.4 + inner * quarter / 4, 2, 1.2, height)))
    core, line = gui.blank(width, outer), card.pixels((0, outer - _CORE_LINE, width, outer))
    core.picture.blit(card.picture, line, line)
    for each in (card, core):
        each.write(str(hp), (6, outer / 2), BODY, palette.WHITE, outline=palette.INK)
    card.core = core.shown(1)
    return card


def _paint_percent(gui: Gui, percent: int, was_hit: bool) -> Card:
    colour, (width, height) = palette.percent_colour(percent), _PERCENT
    card = gui.panel(width, height, colour if was_hit else palette.NIGHT, 12, colour)
    card.write(f"{percent}%", (width / 2, height / 2), 26, palette.INK if was_hit else colour, "center")
    card.core = gui.label(width, height, f"{percent}%", 26, colour, palette.INK).shown(1)
    return card


@functools.lru_cache(maxsize=2 * (_DIAL_STEPS + 1))  # the same few come round again and again
def _paint_button(gui: Gui, name: str, steps_left: int) -> Card:
    """A dial: the shade sweeps off it clockwise, and its rim lights when it is ready."""
    card, centre = gui.blank(_BUTTON, _BUTTON), (_BUTTON / 2, _BUTTON / 2)
    rim: palette.Colour = palette.PANEL_LIGHT if steps_left else palette.GOLD
    card.plate((0, 0, _BUTTON, _BUTTON), palette.PANEL, _BUTTON / 2, rim, 2.5)
    card.icon(name, centre, 32)
    if steps_left:
        turn = min(steps_left / _DIAL_STEPS, 0.999) * math.tau
        end = f"{10 - 9 * math.sin(turn):.3f} {10 - 9 * math.cos(turn):.3f}"
        wedge = f"M10 10V1A9 9 0 {int(turn > math.pi)} 0 {end}Z"
        shade = f'<path d="{wedge}" fill="rgb{palette.NIGHT}" opacity=".8"/>'
        card.place(shape(_BUTTON * gui.scale, shade), centre)
    return card


def _paint_effect(gui: Gui, name: str, seconds: int) -> Card:
    card = gui.panel(58, 28, radius=14, rim=EFFECTS[name].colour)
    card.icon(name, (17, 14), 21)
    card.write(str(seconds), (40, 14), LEAD, palette.PAPER, "center")
    return card
