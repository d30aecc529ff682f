"""The guard: what it stops, when it parries, and how it wears out.

Its stamina is a function of time, so it costs no facts. A fighter keeps only the instant at which the guard
will be whole again. Holding it up and blocking both move that instant further off.
"""

import math
from typing import TYPE_CHECKING

from game.sim.rules import Rules
from game.sim.units import Point, milliseconds, radians

if TYPE_CHECKING:
    from game.sim.fighter import Fighter

HOLD_TIME = 500  # ms that one order keeps it up
PAUSE = 400  # ms between lowering and raising it, so that tapping cannot parry everything
RECHARGE_TIME = 5000  # ms from worn out to whole
BREAK_STUN = 800  # ms
PARRY_STUN = 900  # ms, for someone whose blow is parried
_RAISING_COST = 400  # ms of recharging
_COVER = math.cos(math.radians(80))  # to either side


def full_at_after(fighter: "Fighter", at: int, until: int, rules: Rules) -> int:
    """`guard_full_at` once the guard has been paid for up to `until`. Lowering it early earns that back."""
    start, end = fighter.effects.get("guard", (0, 0))
    is_up = start <= at < end
    cost = round((until - (end if is_up else at)) * _cost(fighter, rules)) + (0 if is_up else _RAISING_COST)
    return max(fighter.guard_full_at, at) + cost


def ready_at(fighter: "Fighter", at: int, rules: Rules) -> float:
    """The earliest instant at which the guard can be raised, or kept up for longer."""
    start, end = fighter.effects.get("guard", (0, 0))
    if start <= at < end:
        until = at + HOLD_TIME
        return 0 if full_at_after(fighter, at, until, rules) <= until + RECHARGE_TIME else math.inf
    lacking = round(HOLD_TIME * (_cost(fighter, rules) - 1)) + _RAISING_COST - RECHARGE_TIME
    rested, recharged = end and end + PAUSE, fighter.guard_full_at + (lacking if lacking < 0 else 0)
    return rested if rested > recharged else recharged


def stamina(fighter: "Fighter", time: float, rules: Rules) -> float:
    """From 1 for a whole guard down to 0."""
    paid_ahead = fighter.effects.get("guard", (0, 0))[1] - time
    unspent = paid_ahead * _cost(fighter, rules) if paid_ahead > 0 else 0
    share = 1.0 - (fighter.guard_full_at - time - unspent) / RECHARGE_TIME
    return 0 if share < 0.0 else 1 if share > 1.0 else share


def wear(damage: int, rules: Rules) -> int:
    """The ms of recharging that blocking this much costs."""
    return damage * RECHARGE_TIME // rules.guard_strength


def stops(fighter: "Fighter", way: Point, time: float) -> bool:
    """Whether the guard is up against something that travels along the unit vector `way`."""
    if not fighter.is_under("guard", time):
        return False
    angle = radians(fighter.guard_angle)
    return -(way[0] * math.cos(angle) + way[1] * math.sin(angle)) >= _COVER


def parries(fighter: "Fighter", time: float, rules: Rules) -> bool:
    return not fighter.npc and time < fighter.effects["guard"][0] + milliseconds(rules.parry_time)


def _cost(fighter: "Fighter", rules: Rules) -> float:
    """The ms of recharging that one ms of holding costs. One of them is earned back meanwhile."""
    if fighter.npc:
        return 1
    longest = round(rules.guard_time * 1000)
    return 1.0 + RECHARGE_TIME / (longest if longest > HOLD_TIME else HOLD_TIME)
