"""Predicts what comes of a projectile or an area that meets the player: a hit, dodge, block or parry.

The server judges that at the very instants that this client draws, so the guess is nearly always right, and
the server's word is a round trip away. A loss of health is never predicted.
"""

import math
from collections.abc import Callable, Iterable, Iterator

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnProjectile
from game.client.netcode.shove import Shove
from game.sim import facts
from game.sim.arena.grid import Arena
from game.sim.combat import guard
from game.sim.combat.characters import Projectile
from game.sim.combat.hazards import Hazard, deflect
from game.sim.combat.lag_compensation import LONGEST_HIT_DELAY, hit_lands_at
from game.sim.fighter import Fighter
from game.sim.modes import MODES
from game.sim.motion import Gait, leg_at
from game.sim.rules import Rules
from game.sim.units import RADIUS, Point
from game.sim.world import World

_SWEEP = 50  # ms of flight that count as a straight line
_LONGEST_UNSEEN = 500  # ms of flight before a projectile's first frame that are searched for a touch
_MOST_GUESSES = 16  # a server that answers none must not make the lists grow
_SLACK = 3.0  # units that the player can have moved in a frame, or in those ms

_VERDICTS = facts.Hit | facts.Parried | facts.Dodged

DEFENCE_EVENTS: dict[type, Callable[..., events.Event]] = {
    facts.Blocked: events.Blocked,
    facts.Parried: events.Parried,
    facts.Dodged: events.Dodged,
}


class HitPrediction:
    def __init__(self, rules: Rules) -> None:
        self.lag = 0.0  # see `hit_lands_at`
        self._rules = rules
        self._has_health = MODES[rules.goal].has_health
        self._shoves: list[Shove] = []
        self._judged_at: dict[int, int] = {}  # the server's latest verdict, by the attacker
        self._events: list[events.Event] = []
        self._foreseen: list[tuple[type, int | None, float]] = []  # the kind of fact, by whom, and when
        self._parried: dict[int, Hazard] = {}  # as they fly back, until the server confirms that

    def take_events(self) -> list[events.Event]:
        del self._shoves[_MOST_GUESSES:], self._foreseen[:-_MOST_GUESSES]
        taken, self._events = self._events, []
        return taken

    def shoves_in_force(self, world: World, me: int, time: float, own_time: float) -> list[Shove]:
        """Oldest first. One that the shown instant has left behind unconfirmed was denied."""
        if not self._shoves:
            return []
        self._shoves = [
            shove
            for shove in self._shoves
            if time < shove.at + _SWEEP and not shove.is_forestalled(world, me, time)
        ]
        return sorted((shove for shove in self._shoves if shove.at <= own_time), key=lambda shove: shove.at)

    def show_knock_back(self, me: DrawnFighter, shove: Shove) -> None:
        leg = leg_at(me.state.track, shove.at)
        if leg.gait is Gait.KNOCKED and leg.start == shove.at:
            me.start_burst(leg)
            self._events += [] if self._has_health else events.launch(me, leg)
            self._foreseen.append((facts.KnockedBack, None, shove.at))

    def confirm(self, fact: facts.Fact) -> bool:
        """Take the server's word on the player. True if it was foreseen, and so has been shown already."""
        if isinstance(fact, _VERDICTS):
            self._judged_at[fact.by] = fact.at
            self._shoves = [s for s in self._shoves if s.hazard.owner != fact.by or s.touch > fact.at]
        self._foreseen = [guess for guess in self._foreseen if fact.at <= guess[2] + LONGEST_HIT_DELAY]
        for guess in self._foreseen:
            if guess[:2] == (type(fact), getattr(fact, "by", None)):
                self._foreseen.remove(guess)
                return not getattr(fact, "into_wall", False)
        return False

    def with_parries(self, hazards: Iterable[Hazard], time: float) -> Iterable[Hazard]:
        return self._substituted(hazards, time) if self._parried else hazards

    def meet(
        self,
        shot: DrawnProjectile,
        before: float,
        me: DrawnFighter,
        fighters: dict[int, DrawnFighter],
        arena: Arena,
    ) -> bool:
        """Whether an enemy's projectile has touched the player since `before`. If it stops, it is `spent`."""
        hazard, part = shot.source, shot.source.part
        since = max(before, hazard.start, shot.time - _LONGEST_UNSEEN)
        reach = hazard.speed * (shot.time - since) + hazard.radius + RADIUS + _SLACK
        if abs(shot.x - me.x) > reach or abs(shot.y - me.y) > reach:
            return False
        touch = hazard.first_touch(me.state, since, shot.time, _SWEEP)
        if touch is None or shot.met_player == (returning := hazard.is_returning(touch)):
            return False
        (x, y), (my_x, my_y) = hazard.position(touch), me.state.position(touch)
        start = hazard.position(since)
        if shot.spent and math.dist(start, (shot.x, shot.y)) < math.dist(start, (x, y)):
            return False  # a wall came first
        shot.met_player = returning
        if before == -math.inf:
            # Its news came so late that it is past the player already, where it would seem to have missed.
            x, y = me.x + (x - my_x) * 0.8, me.y + (y - my_y) * 0.8
            shot.offset, shot.x, shot.y = (x - shot.x, y - shot.y), x, y
        verdict = self._verdict(hazard, me.state, touch, shot.time)
        if not verdict:
            self._expect_hit(hazard, me.state, touch, _way_at(hazard, touch))
        elif self._is_unjudged(hazard, touch):
            self._foreseen.append((verdict, hazard.owner, touch))
            self._events.append(DEFENCE_EVENTS[verdict](me, fighters.get(hazard.owner)))
        if type(part) is Projectile:
            passes = hazard.passes_fighters or me.state.effect_that_is("intangible", touch)
            shot.spent |= verdict is not facts.Dodged if verdict else not passes
            if verdict is facts.Parried and (thrower := fighters.get(hazard.owner)):
                self._parried[hazard.id] = deflect(
                    hazard, me.state, thrower.state, touch, int(shot.time), arena
                )
        return True

    def strike(self, area: Hazard, me: Fighter, time: float) -> None:
        """An enemy's area has struck."""
        if area.covers(there := me.position(time)):
            self._expect_hit(area, me, time, area.outward(there))

    def _expect_hit(self, hazard: Hazard, me: Fighter, touch: float, way: Point) -> None:
        part = hazard.part
        moves_me = part.push or part.pull or part.slow or (part.damage and not self._has_health)
        if moves_me and not me.effect_that_is("intangible", touch) and self._is_unjudged(hazard, touch):
            self._shoves.append(Shove(hit_lands_at(hazard.cast, touch, self.lag), touch, hazard, way))

    def _is_unjudged(self, hazard: Hazard, touch: float) -> bool:
        """On a quick link, the server's word can come in the very frame of the touch."""
        return self._judged_at.get(hazard.owner, -1) < touch

    def _verdict(self, hazard: Hazard, me: Fighter, touch: float, now: float) -> type | None:
        """As on the server, a defence that was begun before the projectile was shown counts."""
        way, start = _way_at(hazard, touch), me.effects.get("guard", (0, 0))[0]
        if me.is_under("dodge", touch) or me.is_under("dodge", now):
            return facts.Dodged
        time = start if touch < start <= now else touch
        if not (hazard.is_stopped_by_guard and guard.stops(me, way, time)):
            return None
        return facts.Parried if guard.parries(me, time, self._rules) else facts.Blocked

    def _substituted(self, hazards: Iterable[Hazard], time: float) -> Iterator[Hazard]:
        parried, self._parried = self._parried, {}
        for hazard in hazards:
            if not (turned := parried.get(hazard.id)) or hazard.owner == turned.owner:
                yield hazard
                continue
            self._parried[hazard.id] = turned
            if (
                time < turned.cast + 2 * _SWEEP or time < hazard.cast + LONGEST_HIT_DELAY
            ):  # or else it was denied
                yield turned


def _way_at(hazard: Hazard, time: float) -> Point:
    dx, dy = hazard.way
    return (-dx, -dy) if hazard.is_returning(time) else (dx, dy)
