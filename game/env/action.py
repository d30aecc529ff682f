"""What an action means: a way to walk, a move, and an aim. Training and a real player share this."""

import math
import operator
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy import ndarray
from numpy.typing import NDArray

from game.env.ground import COMPASS
from game.env.observation import Scene
from game.sim import moves
from game.sim.combat.characters import Slot
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.orders import Attack, Dash, Guard, Order, Respawn, Throw, Walk
from game.sim.units import to_steps

Action = NDArray[np.int64] | Sequence[int]

STEP = 100  # ms of the match for each action
_STRIDE = 4.0  # units that one order walks
_WAYS = None, *((x / math.hypot(x, y) * _STRIDE, y / math.hypot(x, y) * _STRIDE) for x, y in COMPASS.values())
# Most moves are forbidden at any one time, whatever their aim. So that is asked first, with these.
_MOVES: tuple[Attack | Dash | Guard | Throw | None, ...]
_MOVES = None, *(Attack(0, 0, 0, 0, slot) for slot in Slot), Dash(0, 0, 0), Guard(0, 0, 0)
_SKILL, _THROW = 1 + Slot.SKILL, Throw(0, 0, 0)
_FIGHT = Phase.FIGHT  # in which anyone who is up may walk
_AIMS = [(math.cos(math.tau * turn / 16), math.sin(math.tau * turn / 16)) for turn in range(16)]
CHOICES = len(_WAYS), len(_MOVES), len(_AIMS)

_NEAREST_AIM, _FURTHEST_AIM = 2.0, 12.0  # units


class Hands:
    """Turns one fighter's actions into orders. What the rules forbid just now is left out."""

    def __init__(self) -> None:
        self._walk = 0

    def orders(self, action: Action, me: Fighter, scene: Scene, at: int) -> list[Order]:
        """`me` must have observed `scene`. Raises ValueError for what is not an action."""
        try:
            walk, move, aim = action.tolist() if type(action) is ndarray else map(operator.index, action)
            way, unaimed, (aim_x, aim_y) = _WAYS[walk], _MOVES[move], _AIMS[aim]
            if walk < 0 or move < 0 or aim < 0:
                raise IndexError
        except (TypeError, ValueError, IndexError):
            raise ValueError(
                f"an action is three whole numbers from 0 to just below {CHOICES}, not {action!r}"
            ) from None
        world = scene.world
        if not me.hp:
            return [] if moves.obstacle(world, me, respawn := Respawn(at), at) else [respawn]
        orders: list[Order] = []
        x, y = scene.bodies[me][2]
        # A walk is ordered again only when it is about to end.
        order: Walk | None = None
        if way and (walk != self._walk or me.track[-1].end < at + STEP):
            order = Walk(at, to_steps(x + way[0], y + way[1]))
        elif not way and self._walk and me.track[-1].end > at:
            order = Walk(at, ())
        self._walk = walk
        if order and (world.phase is _FIGHT or not moves.obstacle(world, me, order, at)):
            orders.append(order)
        if move == _SKILL and me.is_carrying(at):
            unaimed = _THROW
        elif at < (0, me.attack_ready, me.skill_ready, 0, me.dash_ready, me.busy_until)[move]:
            return orders  # a cooldown is the usual obstacle, and quickly seen
        if unaimed and not moves.obstacle(world, me, unaimed, at):
            # The distance matters only to what is lobbed or leaps.
            gap = scene.gaps[me]
            distance = _NEAREST_AIM if gap < _NEAREST_AIM else gap if gap < _FURTHEST_AIM else _FURTHEST_AIM
            x, y = to_steps(x + aim_x * distance, y + aim_y * distance)
            aimed = replace(unaimed, at=at, x=x, y=y)
            if type(aimed) is Attack:
                aimed.seen = at
            orders.append(aimed)
        return orders
