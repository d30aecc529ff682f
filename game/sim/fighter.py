"""One fighter's state, and what its own orders do to it."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass

from game.sim import motion
from game.sim.facts import Answer, Attacked, Dashed, Walked
from game.sim.motion import Gait, Track
from game.sim.rules import OnTheMove, Rules
from game.sim.units import STEPS, Point, milliseconds

TIMERS = (
    "spawned_at",
    "died_at",
    "attack_ready",
    "dash_ready",
    "protected_until",
    "shield_until",
    "pierce_until",
    "haste_from",
    "haste_until",
)


@dataclass(slots=True, eq=False)
class Fighter:
    id: int
    name: str
    look: int
    colour: int
    bot: bool
    track: Track
    hp: int = 0
    aim: int = 0  # the angle of the last attack
    team: int = 0
    kills: int = 0
    deaths: int = 0
    streak: int = 0
    wins: int = 0  # rounds
    orders: int = 0  # how many have been answered
    ping: int = 0

    spawned_at: int = 0
    died_at: int = 0
    attack_ready: int = 0
    dash_ready: int = 0
    protected_until: int = 0
    shield_until: int = 0
    pierce_until: int = 0
    haste_from: int = 0
    haste_until: int = 0

    @property
    def side(self) -> int:
        """Equal for allies, and what a winner is named by."""
        return self.team or self.id

    def position(self, time: float) -> Point:
        return motion.position(self.track, time)

    def copy(self) -> "Fighter":
        twin = copy.copy(self)
        twin.track = list(self.track)
        return twin

    def act(self, fact: Answer, rules: Rules) -> None:
        """Carry out the answer to an order. The server and a predicting client both come through here."""
        self.orders += 1
        if type(fact) is Walked:
            self.walk(fact.at, waypoints(fact.path), rules)
        elif type(fact) is Attacked:
            self.aim = fact.angle
            self.attack_ready = fact.at + milliseconds(rules.attack_time)
            self.protected_until = min(self.protected_until, fact.at)
            if rules.attack_on_the_move is OnTheMove.STOP:
                self.walk(fact.at, (), rules)
        elif type(fact) is Dashed:
            self.dash_ready = fact.at + milliseconds(rules.dash_cooldown)
            landing = fact.x / STEPS, fact.y / STEPS
            motion.burst(self.track, fact.at, milliseconds(rules.dash_time), landing, Gait.DASH)

    def walk(self, at: int, points: Iterable[Point], rules: Rules) -> None:
        haste = self.haste_from, self.haste_until
        motion.walk(self.track, at, points, rules.walk_speed, rules.haste_factor, haste)


def waypoints(path: tuple[int, ...]) -> list[Point]:
    if len(path) == 2:  # by far the most common walk
        return [(path[0] / STEPS, path[1] / STEPS)]
    return [(path[i - 1] / STEPS, path[i] / STEPS) for i in range(1, len(path), 2)]
