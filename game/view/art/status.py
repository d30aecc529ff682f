"""What shows a fighter's state: the shield of its guard, stars while it is stunned, and mud while slowed."""

import math

from game.client.drawn import DrawnFighter
from game.sim.combat import guard
from game.sim.rules import Rules
from game.sim.units import Point, radians
from game.view.art import outlines
from game.view.art.pen import ScreenPen
from game.view.art.poses import HEIGHT
from game.view.palette import CYAN, GOLD, INK, ORANGE, RED, Colour, lit

GUARD_RADIUS = 0.9  # units
_COVER = math.radians(80)  # to either side, as in the rules
_PANES = 7
_TALL = 1.1  # units
_MUD: Colour = (132, 120, 214)


def draw_behind(pen: ScreenPen, fighter: DrawnFighter, rules: Rules) -> None:
    if fighter.state.is_under("slow", fighter.time):
        pen.stamp("sludge", fighter.x, fighter.y + 0.12, _MUD, zoom=0.8 if pen.now * 3 % 1 < 0.5 else 0.9)
    if fighter.guarding:
        _shield(pen, fighter, rules, near=False)


def draw_in_front(pen: ScreenPen, fighter: DrawnFighter, rules: Rules) -> None:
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


def _shield(pen: ScreenPen, fighter: DrawnFighter, rules: Rules, near: bool) -> None:
    """Panes over all that the guard covers. They are gold while it would parry, and drain as it wears."""
    stamina, parrying = fighter.guard_stamina, guard.parries(fighter.state, fighter.time, rules)
    colour = GOLD if parrying else CYAN if stamina > 0.5 else ORANGE if stamina > 0.25 else RED
    facing, span = radians(fighter.state.guard_angle), 2 * _COVER / _PANES
    panes = [n for n in range(_PANES) if (math.sin(facing - _COVER + (n + 0.5) * span) > -0.1) == near]
    if not panes:
        return
    posts = [(span * n - _COVER, n / _PANES) for n in range(panes[0], panes[-1] + 2)]

    def rim(share: float) -> list[Point]:
        """It leans inward, or from its side it would be only a line."""
        ground = [outlines.polar(GUARD_RADIUS * (1 - 0.2 * share), facing + angle) for angle, _ in posts]
        lifts = (share * _TALL * (0.5 + 2 * along * (1 - along)) for _, along in posts)
        return pen.place(
            [(x, y - lift) for (x, y), lift in zip(ground, lifts, strict=True)], fighter.x, fighter.y
        )

    foot, top = rim(0), rim(1)
    pen.tint(foot + rim(1 if parrying else stamina)[::-1], colour, 190 if parrying else 140)
    for post in zip(foot, top, strict=True):
        pen.stroke(post, lit(colour, 0.6), 0.03)
    for line, tone in ((foot, colour), (top, lit(colour, 0.7))):
        pen.stroke(line, INK, 0.13)
        pen.stroke(line, tone, 0.075)
