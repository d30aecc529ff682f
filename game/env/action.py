"""What an action means: a way to walk, a move, and an aim. Training and a real player share this."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from game.env.observation import COMPASS, Scene
from game.sim import moves
from game.sim.combat.characters import Slot
from game.sim.fighter import Fighter
from game.sim.orders import Attack, Dash, Guard, Order, Respawn, Throw, Walk
from game.sim.units import to_steps

Action = NDArray[np.int64] | Sequence[int]

STEP = 100  # ms of the match for each action
_WAYS = [(x / math.hypot(x, y), y / math.hypot(x, y)) for x, y in COMPASS.values()]
# Most moves are forbidden at any one time, whatever their aim. So that is asked first, with these.
_MOVES = None, *(Attack(0, 0, 0, 0, slot) for slot in Slot), Dash(0, 0, 0), Guard(0, 0, 0)
_SKILL, _THROW = 1 + Slot.SKILL, Throw(0, 0, 0)
_AIMS = [(math.cos(math.tau * turn / 16), math.sin(math.tau * turn / 16)) for turn in range(16)]
CHOICES = 1 + len(_WAYS), len(_MOVES), len(_AIMS)

_STRIDE = 4.0  # units that one order walks
_NEAREST_AIM, _FURTHEST_AIM = 2.0, 12.0  # units


class Hands:
    """Turns one fighter's actions into orders. What the rules forbid just now is left out."""

    def __init__(self) -> None:
        self._walk = 0

    def orders(self, action: Action, me: Fighter, scene: Scene, at: int) -> list[Order]:
        """`me` must have observed `scene`. Raises ValueError for what is not an action."""
        walk, move, aim = _checked(action)
        world = scene.world
        if not me.hp:
            return [] if moves.obstacle(world, me, respawn := Respawn(at), at) else [respawn]
        orders: list[Order] = []
        (x, y), _ = scene.bodies[me]
        # A walk is ordered again only when it is about to end.
        if not walk and me.track[-1].end > at and self._walk:
            orders.append(Walk(at, ()))
        elif walk and (walk != self._walk or me.track[-1].end < at + STEP):
            dx, dy = _WAYS[walk - 1]
            orders.append(Walk(at, to_steps(x + dx * _STRIDE, y + dy * _STRIDE)))
        self._walk = walk
        if orders and moves.obstacle(world, me, orders[0], at):
            orders.clear()
        unaimed = _THROW if move == _SKILL and me.is_carrying(at) else _MOVES[move]
        if unaimed and not moves.obstacle(world, me, unaimed, at):
            # The distance matters only to what is lobbed or leaps.
            (dx, dy), distance = _AIMS[aim], min(max(scene.gaps[me], _NEAREST_AIM), _FURTHEST_AIM)
            x, y = to_steps(x + dx * distance, y + dy * distance)
            aimed = replace(unaimed, at=at, x=x, y=y)
            if type(aimed) is Attack:
                aimed.seen = at
            orders.append(aimed)
        return orders


def _checked(action: Any) -> tuple[int, int, int]:
    try:
        walk, move, aim = action.tolist() if hasattr(action, "tolist") else action
        walk, move, aim = operator.index(walk), operator.index(move), operator.index(aim)
        if 0 <= walk < CHOICES[0] and 0 <= move < CHOICES[1] and 0 <= aim < CHOICES[2]:
            return walk, move, aim
    except (TypeError, ValueError):
        pass
    raise ValueError(f"an action is three whole numbers from 0 to just below {CHOICES}, not {action!r}")
