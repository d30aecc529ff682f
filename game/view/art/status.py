"""What shows a fighter's state: the shield of its guard, stars while it is stunned, and mud while slowed."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from game.client.drawn import DrawnFighter
from game.sim.combat import guard
from game.sim.rules import Rules
from game.sim.units import Point, radians
from game.view.art import outlines
from game.view.art.pen import Pen, ScreenPen, bake
from game.view.art.poses import HEIGHT
from game.view.art.sprite_cache import SpriteCache
from game.view.palette import CYAN, GOLD, INK, ORANGE, RED, WHITE, Colour, lit, shaded

GUARD_RADIUS = 0.9  # units
_COVER = math.radians(80)  # to either side, as in the rules
_WAYS = 24  # directions in which the shield is drawn
_LIFT = 0.42  # units
_WEAR = (RED, ORANGE, CYAN, CYAN)  # from worn out to whole
SHOWN = frozenset({"guard", "stun", "slow"})  # the effects that are drawn here
_MUD: Colour = (132, 120, 214)


def picture_jobs(rules: Rules, sprites: SpriteCache) -> Iterator[Callable[[], object]]:
    """The shields, in the order in which a guard wears."""
    if rules.has_characters and rules.guard_time:
        for strength, way in product(range(len(_WEAR), -1, -1), range(_WAYS)):
            yield partial(bake, sprites, _shield, way, strength)


def draw_behind(pen: ScreenPen, fighter: DrawnFighter, rules: Rules) -> None:
    if fighter.state.is_under("slow", fighter.time):
        pen.stamp("sludge", fighter.x, fighter.y + 0.12, _MUD, zoom=0.8 if pen.now * 3 % 1 < 0.5 else 0.9)
    if fighter.guarding:
        _guard(pen, fighter, rules, near=False)


def draw_in_front(pen: ScreenPen, fighter: DrawnFighter, rules: Rules) -> None:
    if fighter.guarding:
        _guard(pen, fighter, rules, near=True)
    if fighter.state.is_under("stun", fighter.time):
        for third in range(3):
            dx, dy = outlines.polar(0.55, pen.now * 7 + third * math.tau / 3)
            zoom = 1.1 if dy > 0 else 0.8
            pen.stamp("star", fighter.x + dx, fighter.y + dy * 0.4, GOLD, zoom=zoom, lift=HEIGHT - 0.1)
    elif fighter.state.is_under("slow", fighter.time):
        lift = 0.8 - pen.now * 1.5 % 1 * 0.5
        for side in (-0.62, 0.62):
            pen.stamp("slowed", fighter.x + side, fighter.y, lit(_MUD, 0.6), zoom=1.2, lift=lift)


def _guard(pen: ScreenPen, fighter: DrawnFighter, rules: Rules, near: bool) -> None:
    facing = radians(fighter.state.guard_angle)
    if (math.sin(facing) > -0.35) == near:
        parrying = guard.parries(fighter.state, fighter.time, rules)
        strength = len(_WEAR) if parrying else min(int(fighter.guard_stamina * len(_WEAR)), len(_WEAR) - 1)
        pen.baked((fighter.x, fighter.y), _shield, round(facing / math.tau * _WAYS) % _WAYS, strength)


def _shield(pen: Pen, way: int, strength: int) -> None:
    """A crescent over all that the guard covers. It is gold while it would parry, and thins as it wears."""
    colour, facing = (*_WEAR, GOLD)[strength], way * math.tau / _WAYS
    width, reach = 0.17 + 0.08 * strength, GUARD_RADIUS + 0.15

    def crescent(lift: float, radius: float = reach, share: float = 1) -> list[Point]:
        cover = _COVER * (0.75 + 0.25 * share)
        return pen.place(
            outlines.swoosh(radius, -cover, cover, width * share, steps=20), 0, 0, facing, 1, lift
        )

    rim = outlines.arc(reach, -_COVER, _COVER)
    pen.tint(pen.place(rim, 0, 0, facing) + pen.place(rim, 0, 0, facing, 1, _LIFT)[::-1], colour, 120)
    layers = (_LIFT - 0.14, _LIFT - 0.07, _LIFT)
    for lift in layers:
        pen.stroke(crescent(lift), INK, 0.09, closed=True)
    for lift in layers:
        pen.fill(crescent(lift), colour if lift == _LIFT else shaded(colour, 0.3))
    pen.fill(crescent(_LIFT, reach - 0.05, 0.4), WHITE)
    for aside in (0.35, -0.55, 0.85, -0.1)[: max(4 - 2 * strength, 0)]:
        crack = (reach, 0), (reach - width * 0.4, 0.07), (reach - width * 0.8, -0.04)
        pen.stroke(pen.place(crack, 0, 0, facing + aside, 1, _LIFT), INK, 0.04)
