"""How a bot answers the attacks that it sees coming: by stepping aside, guarding, deflecting or dashing."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from game.bots.controls import Controls
from game.bots.geometry import bearing, offset
from game.bots.moveset import beats_guard
from game.bots.opponent import Opponent
from game.bots.terrain import TerrainSense
from game.sim.combat import guard
from game.sim.combat.characters import Arc, Area, Projectile
from game.sim.combat.hazards import Hazard
from game.sim.fighter import Fighter
from game.sim.orders import Guard
from game.sim.units import RADIUS, Point, milliseconds, radians

_QUICKEST_REFLEX = 0.8  # of the average
_FORESIGHT = 700  # ms
_SLICE = 175  # ms of a flight that are taken as straight
_DISTRACTION = 0.7  # of its alertness is left while it attacks, and for those whom it is not fighting
_MOUSE_TIME = 110  # ms more that a step takes than a key does, since the mouse must be moved first
_PATIENCE = 200  # ms to either side of when an enemy's attack is due
_GUARD_MARGIN = 120  # ms that a guard stays up after the attack should have landed


class Danger(NamedTuple):
    time: float
    hazard: Hazard


@dataclass(slots=True)
class _Plan:
    at: int
    hazard: Hazard
    carry_out: Callable[[], object]


class Defence:
    def __init__(self, controls: Controls) -> None:
        self.engaged_until = 0.0  # an attack before this would spoil the answer
        self._controls = controls
        self._me = controls.me
        self._terrain = TerrainSense(controls)
        self._unseen: list[tuple[int, list[Hazard]]] = []  # with the instant at which they sink in
        self._known: list[Hazard] = []
        self._plan: _Plan | None = None
        self._guard_until = 0.0
        self._guessed = self._awaited = 0  # when the attacks were due that it last thought about
        self._waiting = False
        self._liking_for_guard = controls.dice.uniform(0.75, 0.95)

    @property
    def due(self) -> float:
        """When it next has something to do."""
        due = self._plan.at if self._plan else math.inf
        for at, _ in self._unseen:
            due = min(due, at)
        return due

    def notice(self, hazards: list[Hazard], from_target: bool) -> None:
        """An enemy has begun an ability on this bot's screen."""
        difficulty, dice, first = self._controls.difficulty, self._controls.dice, hazards[0]
        delay = difficulty.reflex * (_QUICKEST_REFLEX + 2 * (1 - _QUICKEST_REFLEX) * dice.random())
        distractions = (not from_target) + (first.cast < self._me.busy_until)
        if dice.random() < difficulty.alertness * _DISTRACTION**distractions:
            self._unseen.append((first.cast + round(delay), hazards))
        elif type(first.part) is Area and first.part.duration:  # nobody overlooks what keeps hurting them
            self._unseen.append((first.start + round(2 * delay), hazards))

    def respond(self, here: Point) -> bool:
        """True if that has taken this turn."""
        now, live = self._controls.perception.now, self._controls.world.hazards
        if self._unseen:
            self._known += [hazard for at, hazards in self._unseen if at <= now for hazard in hazards]
            self._unseen = [unseen for unseen in self._unseen if unseen[0] > now]
        if self._known:
            self._known = [h for h in self._known if h.end >= now and live.get(h.id) is h]
        if self._plan and self._plan.hazard not in self._known:
            self._plan, self.engaged_until = None, 0
        danger = self._first_danger(self._me) if self._known and not self._plan else None
        if danger and self._answer(here, danger) and not self._plan:
            return True
        if plan := self._plan:
            if plan.at <= now:
                self._plan = None
                plan.carry_out()
            return True
        return self._terrain.flee(here) or (now < self._guard_until and self._me.is_under("guard", now))

    def lower_guard(self) -> None:
        now = self._controls.perception.now
        if self._me.is_under("guard", now):
            self._controls.give(Guard(now, 0, 0, lower=True))

    def lies_in_wait(self, here: Point, foe: Opponent) -> bool:
        """An enemy who attacks in a steady rhythm is worth waiting for, with hands free for a parry."""
        controls, now, due = self._controls, self._controls.perception.now, foe.attack_back
        if not due - _PATIENCE < now < due + _PATIENCE + controls.difficulty.reflex or foe.stunned_until:
            return False
        if due != self._awaited:
            distance, attack = math.dist(here, foe.place), foe.attack
            in_time = attack.time_to(distance) > controls.difficulty.reflex + 50
            parriable = distance < attack.reach and in_time and not beats_guard(attack.part)
            self._awaited = due
            self._waiting = parriable and controls.thinks_of_it(0.5) and controls.can_guard(due + _PATIENCE)
        return self._waiting

    def anticipate(self, distance: float, foe: Opponent) -> bool:
        """A blow that is too quick to react to can only be guessed, so it may guard when one is due."""
        controls, now, blow = self._controls, self._controls.perception.now, foe.attack
        due = max(foe.attack_back, foe.busy_until, foe.stunned_until)
        if distance > blow.reach or blow.time_to(distance) > controls.difficulty.reflex + 50:
            return False
        if due == self._guessed or now < due + blow.delay // 2 or beats_guard(blow.part):
            return False
        self._guessed = due
        return controls.thinks_of_it(0.6) and self._brace(foe.place, now + blow.delay + 100)

    def _brace(self, toward: Point, until: float) -> bool:
        """Raise the guard, and keep from attacking until then."""
        if raised := self._controls.guard(toward):
            self._guard_until = self.engaged_until = until
            self._waiting = False
        return raised

    def allows(self, way: list[Point]) -> bool:
        """False for a walk into fire or a blast, or into an attack that it knows of and is now clear of."""
        now = self._controls.perception.now
        if not self._terrain.is_safe(way):
            return False
        return not self._known or self._is_safe(way, now) or bool(self._first_danger(self._me))

    def _is_safe(self, way: list[Point], at: int) -> bool:
        ghost = self._me.copy()
        ghost.walk(at, way, self._controls.world.rules)
        return not self._first_danger(ghost)

    def _first_danger(self, body: Fighter) -> Danger | None:
        first = None
        for hazard in self._known:
            if (time := self._contact(hazard, body)) is not None and not (first and first.time <= time):
                first = Danger(time, hazard)
        return first

    def _contact(self, hazard: Hazard, body: Fighter) -> float | None:
        part, now = hazard.part, self._controls.perception.now
        since = max(now, hazard.start, body.ends("dodge"))
        if since > hazard.end:
            return None
        if type(part) is Arc:
            return since if hazard.reaches((hazard.x, hazard.y), body.position(since)) else None
        until = min(hazard.end, since + _FORESIGHT)
        if type(part) is Area:
            interval = milliseconds(part.interval)
            pulses = range(since + (hazard.start - since) % interval, until + 1, interval)
            return next((time for time in pulses if hazard.covers(body.position(time))), None)
        touch = hazard.first_touch(body, since, until, _SLICE) if since < until else None
        return touch if touch and touch > now else None  # otherwise it is passing through already

    def _answer(self, here: Point, danger: Danger) -> bool:
        blockable = danger.hazard.is_stopped_by_guard
        if self._deflect(danger):
            return True
        prefers_guard = self._me.is_under("guard", danger.time) or (
            self._controls.dice.random() < self._liking_for_guard
        )
        if blockable and prefers_guard and self._guard(danger):
            return True
        ways = self._ways_out(here, danger)
        if self._step_aside(ways, danger) or (blockable and self._guard(danger)):
            return True
        if self._dash(here, ways, danger):
            return True
        # Ground that keeps hurting is worth leaving even too late.
        lasts = danger.hazard.end > danger.time and type(danger.hazard.part) is Area
        return lasts and self._step_aside(ways, Danger(danger.hazard.end, danger.hazard), late=True)

    def _deflect(self, danger: Danger) -> bool:
        controls, hazard, now = self._controls, danger.hazard, self._controls.perception.now
        if type(hazard.part) is not Projectile or hazard.part.deflects:
            return False
        for move in controls.moveset:
            if move.deflects and controls.is_ready(move) and now + move.delay < danger.time:
                self._known.remove(hazard)
                return controls.use(move, self._source(danger))
        return False

    def _guard(self, danger: Danger) -> bool:
        controls, me, now = self._controls, self._me, self._controls.perception.now
        rules, hazard = controls.world.rules, danger.hazard
        if not rules.guard_time or (
            guard.stamina(me, now, rules) * guard.RECHARGE_TIME <= guard.wear(hazard.part.damage + 8, rules)
        ):
            return False
        source = self._source(danger)
        if me.ends("guard") > danger.time and me.is_under("guard", now):
            self._guard_until = self.engaged_until = max(self._guard_until, danger.time + _GUARD_MARGIN)
            if guard.stops(me, _way(source, me.position(danger.time)), now):
                return True
        if not controls.can_guard(int(danger.time)):
            return False
        at = max(self._mistimed(danger.time - 0.7 * milliseconds(rules.parry_time)), me.busy_until)
        return self._intend(at, danger, lambda: self._brace(source, danger.time + _GUARD_MARGIN))

    def _step_aside(self, ways: list[float], danger: Danger, late: bool = False) -> bool:
        controls, hazard = self._controls, danger.hazard
        at = controls.perception.now + controls.about(_MOUSE_TIME)
        if at >= danger.time:
            return False
        start, stride = self._me.position(at), hazard.radius + 4 * RADIUS
        tries = ([controls.world.arena.walk(*start, *offset(start, angle, stride))] for angle in ways)
        good = (way for way in tries if (not hazard.covers(way[0]) if late else self._is_safe(way, at)))
        if not (way := next(good, None)):
            return False
        self.lower_guard()
        self._intend(at, danger, lambda: controls.walk(way))
        self.engaged_until = min(danger.time, at + _SLICE)
        return True

    def _dash(self, here: Point, ways: list[float], danger: Danger) -> bool:
        controls, me, now = self._controls, self._me, self._controls.perception.now
        rules, arena = controls.world.rules, controls.world.arena
        at = self._mistimed(danger.time - 0.6 * milliseconds(rules.dodge_time))
        at = next((time for time in (max(at, now), int(danger.time) - 30) if controls.can_dash(time)), 0)
        if not at:
            return False
        attacker, attack = controls.world.fighters.get(danger.hazard.owner), controls.moveset[0]
        there = attacker.position(now) if attacker else here
        ends = [arena.dash(*here, *offset(here, angle, rules.dash_distance)) for angle in ways]
        if attack.is_melee:  # through the attack, and on to the attacker
            ends.append(arena.dash(*here, *offset(here, bearing(here, there), rules.dash_distance)))

        def merit(end: Point) -> float:
            covered = type(danger.hazard.part) is Area and danger.hazard.covers(end)
            return math.dist(here, end) - abs(math.dist(end, there) - attack.best_range) - 9 * covered

        angle = bearing(here, max(ends, key=merit))
        return self._intend(at, danger, lambda: controls.dash(offset(me.position(at), angle, 9)))

    def _intend(self, at: int, danger: Danger, carry_out: Callable[[], object]) -> bool:
        self._plan, self.engaged_until = _Plan(at, danger.hazard, carry_out), danger.time
        return True

    def _ways_out(self, here: Point, danger: Danger) -> list[float]:
        """Directions, the shortest way out first."""
        hazard, part = danger.hazard, danger.hazard.part
        if type(part) is Arc or (type(part) is Area and not part.line):
            away = bearing((hazard.x, hazard.y) if type(part) is Arc else hazard.far_end, here)
            return [away, away + 1.1, away - 1.1]
        dx, dy = hazard.way
        turn = math.copysign(math.pi / 2, dx * (here[1] - hazard.y) - dy * (here[0] - hazard.x))
        return [radians(hazard.angle) + turn, radians(hazard.angle) - turn]

    def _source(self, danger: Danger) -> Point:
        """A point to face."""
        hazard = danger.hazard
        if not hazard.flies:
            return hazard.x, hazard.y
        back = 0 if hazard.is_returning(danger.time) else math.pi
        return offset(self._me.position(danger.time), radians(hazard.angle) + back, 9)

    def _mistimed(self, time: float) -> int:
        return round(self._controls.dice.gauss(time, self._controls.difficulty.timing))


def _way(start: Point, end: Point) -> Point:
    return offset((0, 0), bearing(start, end), 1)
