"""One fighter's state, and what its own orders do to it."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass, field

from game.sim import motion
from game.sim.combat.effects import EFFECTS
from game.sim.facts import Answer, Attacked, BodySet, Dashed, EffectSpan, StatsSet, TrackLeg, Walked
from game.sim.motion import Gait, Leg, Pace, Track
from game.sim.rules import OnTheMove, Rules
from game.sim.units import STEPS, Point, milliseconds, to_path, waypoints

TIMERS = ("spawned_at", "died_at", "attack_ready", "dash_ready")
_SHOWN_PAST = 300  # ms of the track that a description includes, for clients that draw the past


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
    score: int = 0  # what the mode counts: knock-outs, rounds won...
    orders: int = 0  # how many have been answered
    ping: int = 0

    spawned_at: int = 0
    died_at: int = 0
    attack_ready: int = 0
    dash_ready: int = 0
    effects: dict[str, tuple[int, int]] = field(default_factory=dict)  # when each starts and ends

    @property
    def side(self) -> int:
        """Equal for allies, and what a winner is named by."""
        return self.team or self.id

    def position(self, time: float) -> Point:
        return motion.position(self.track, time)

    def copy(self) -> "Fighter":
        twin = copy.copy(self)
        twin.track, twin.effects = list(self.track), dict(self.effects)
        return twin

    def effect_that_is(self, trait: str, time: float) -> str | None:
        """The name of an effect in force that has this attribute of `Effect`."""
        for name, (start, end) in self.effects.items():
            if start <= time < end and getattr(EFFECTS[name], trait):
                return name
        return None

    def paces(self, rules: Rules) -> list[Pace]:
        return [
            (*span, speed.of(rules)) for name, span in self.effects.items() if (speed := EFFECTS[name].speed)
        ]

    def act(self, fact: Answer, rules: Rules) -> None:
        """Carry out the answer to an order. The server and a predicting client both come through here."""
        self.orders += 1
        if type(fact) is Walked:
            self.walk(fact.at, waypoints(fact.path), rules)
        elif type(fact) is Attacked:
            self.aim = fact.angle
            self.attack_ready = fact.at + milliseconds(rules.attack_time)
            for name, (start, end) in self.effects.items():
                if EFFECTS[name].ends_on_attack:
                    self.effects[name] = start, min(end, fact.at)
            if rules.attack_on_the_move is OnTheMove.STOP:
                self.walk(fact.at, (), rules)
        elif type(fact) is Dashed:
            self.dash_ready = fact.at + milliseconds(rules.dash_cooldown)
            landing = fact.x / STEPS, fact.y / STEPS
            motion.burst(self.track, fact.at, milliseconds(rules.dash_time), landing, Gait.DASH)

    def walk(self, at: int, points: Iterable[Point], rules: Rules) -> None:
        motion.walk(self.track, at, points, rules.walk_speed, self.paces(rules) if self.effects else ())

    def describe_stats(self, at: int) -> StatsSet:
        return StatsSet(at, self.id, self.team, self.kills, self.deaths, self.streak, self.score, self.orders)

    def set_stats(self, fact: StatsSet) -> None:
        self.team, self.kills, self.deaths = fact.team, fact.kills, fact.deaths
        self.streak, self.score, self.orders = fact.streak, fact.score, fact.orders

    def describe_body(self, at: int) -> BodySet:
        since = motion.leg_at(self.track, at - _SHOWN_PAST).start
        track = tuple(
            TrackLeg(leg.start, leg.end - leg.start, to_path([(leg.x0, leg.y0), (leg.x1, leg.y1)]), leg.gait)
            for leg in self.track
            if leg.start >= since
        )
        timers = tuple(getattr(self, name) for name in TIMERS)
        effects = tuple(EffectSpan(name, *span) for name, span in self.effects.items())
        return BodySet(at, self.id, self.hp, self.aim, self.ping, timers, effects, track)

    def set_body(self, fact: BodySet) -> None:
        self.hp, self.aim, self.ping = fact.hp, fact.aim, fact.ping
        for name, instant in zip(TIMERS, fact.timers, strict=True):
            setattr(self, name, instant)
        self.effects = {span.name: (span.start, span.end) for span in fact.effects if span.name in EFFECTS}
        self.track = [
            Leg(leg.start, leg.start + leg.duration, *start, *end, leg.gait)
            for leg in fact.track
            for start, end in [waypoints(leg.ends)]
        ]
