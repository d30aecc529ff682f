"""What shows a fighter's state: the shield of its guard, stars while it is stunned, and mud while slowed."""

import math

from game.client.drawn import DrawnFighter
from game.sim.combat import guard
from game.sim.rules import Rules
from game.sim.units import radians
from game.view.art import outlines
from game.view.art.pen import Pen
from game.view.art.poses import HEIGHT
from game.view.palette import CYAN, GOLD, INK, ORANGE, RED, WHITE, Colour, lit, shaded

GUARD_RADIUS = 0.9  # units
_COVER = math.radians(80)  # to either side, as in the rules
_PANES = 5
_TALL = 0.8  # units
_MUD: Colour = (132, 120, 214)


def draw_behind(pen: Pen, fighter: DrawnFighter, rules: Rules) -> None:
    if fighter.state.is_under("slow", fighter.time):
        pen.stamp("sludge", fighter.x, fighter.y + 0.12, _MUD, zoom=1.1 if pen.now * 3 % 1 < 0.5 else 1.2)
    if fighter.guarding:
        _shield(pen, fighter, rules, near=False)


def draw_in_front(pen: Pen, fighter: DrawnFighter, rules: Rules) -> None:
    if fighter.guarding:
        _shield(pen, fighter, rules, near=True)
    if fighter.state.is_under("stun", fighter.time):
        for third in range(3):
            dx, dy = outlines.polar(0.55, pen.now * 7 + third * math.tau / 3)
            zoom = 1.1 if dy > 0 else 0.8
            pen.stamp("star", fighter.x + dx, fighter.y + dy * 0.4, GOLD, zoom=zoom, lift=HEIGHT - 0.1)
    elif fighter.state.is_under("slow", fighter.time):
        lift = 0.8 - pen.now * 1.5 % 1 * 0.5
        for side in (-0.62, 0.62):
            pen.stamp("slowed", fighter.x + side, fighter.y, lit(_MUD), lift=lift)


def _shield(pen: Pen, fighter: DrawnFighter, rules: Rules, near: bool) -> None:
    """Panes over all that the guard covers. They are gold while it would parry, and drain as it wears."""
    stamina, parrying = fighter.guard_stamina, guard.parries(fighter.state, fighter.time, rules)
    colour = GOLD if parrying else CYAN if stamina > 0.5 else ORANGE if stamina > 0.25 else RED
    span, facing = 2 * _COVER / _PANES, radians(fighter.state.guard_angle)
    for pane in range(_PANES):
        angle = facing + (pane - _PANES // 2) * span
        if (math.sin(angle) > -0.1) != near:
            continue
        tall = _TALL * (1 - 0.07 * (pane - _PANES // 2) ** 2) * (1.2 if parrying else 1)
        # It leans inward, or a pane that is seen from its side would be only a line.
        foot, level, top = (
            pen.place(
                outlines.arc(GUARD_RADIUS, -span / 2, span / 2),
                fighter.x,
                fighter.y,
                angle,
                1 - 0.22 * share,
                tall * share,
            )
            for share in (0, 1 if parrying else stamina, 1)
        )
        pen.tint(foot + level[::-1], colour, 190 if parrying else 130)
        pen.stroke(foot + top[::-1], shaded(colour, 0.55), 0, closed=True)
        for rim, tone in ((foot, colour), (top, WHITE)):
            pen.stroke(rim, INK, 0.1)
            pen.stroke(rim, tone, 0.055)
