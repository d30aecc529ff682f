"""What a mode asks of one bot. A mode overrides the hooks that it needs, in a class like `HillObjective`."""

import math
from typing import NamedTuple

from game.bots.controls import Controls
from game.sim.fighter import Fighter
from game.sim.units import Point


class Post(NamedTuple):
    """Where a bot should be. It goes there, attacking what it can on the way, and then fights from within."""

    place: Point
    radius: float = 0  # 0 to go to the very point
    hurry: bool = False  # it dashes there, and does not retreat
    holds_fire: bool = False

    def excess(self, point: Point) -> float:
        """How far outside it a point is."""
        return max(math.dist(point, self.place) - self.radius, 0)


class Objective:
    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self.me = controls.me
        self.world = controls.world

    def allies(self) -> list[tuple[Fighter, Point]]:
        """Those who are up, with their places."""
        me, standing = self.me, self.controls.perception.standing
        return [(fighter, at) for fighter, side, at in standing if side == me.side and fighter is not me]

    def rank(self, here: Point, place: Point) -> int:
        """How many allied bots are nearer to a place. A person may have other plans."""
        return sum(math.dist(at, place) < math.dist(here, place) for ally, at in self.allies() if ally.bot)

    def post(self, here: Point) -> Post | None:
        """Asked at each decision. None leaves the bot free to hunt."""
        return None

    def allows(self, goal: Point) -> bool:
        """False for a place that no walk should end on."""
        return True

    def priority(self, enemy: Fighter) -> float:
        """How many units nearer than it is this enemy counts, in the choice of a target."""
        return 0

    def act(self, here: Point) -> bool:
        """Give an order that is the mode's own. True if that has taken this turn."""
        return False
