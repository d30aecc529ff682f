"""What happens when an attack reaches a fighter: a dodge, a parry, a block, or a hit and its effects."""

import math
from collections import Counter, defaultdict
from enum import Enum, auto
from typing import TYPE_CHECKING

from game.sim import facts, motion
from game.sim.combat import guard, unseen_stuns
from game.sim.combat.characters import Area, Impact, Movement, Projectile
from game.sim.combat.damage import damage
from game.sim.combat.lag_compensation import FRAME_GRACE
from game.sim.combat.unseen_moves import UnseenMoves
from game.sim.facts import KNOCK_TIME, Cause
from game.sim.fighter import Fighter, to_percent
from game.sim.motion import Gait
from game.sim.moves import line_of_flight, walkable
from game.sim.units import MOST_WAYPOINTS, Point, milliseconds, to_path, to_steps
from net.security.rate_limits import TokenBucket

if TYPE_CHECKING:
    from game.sim.referee import Referee

_HARD_PUSH = 1.5  # units; a lesser one into a wall does not stun
_THROW_TIME = 60  # ms for each unit of a long push or pull
_THROWN_PER_SECOND, _THROWN_AT_ONCE = 3, 20  # units; slower than a walk, so that no chain holds anyone
_LOST_STRIDE = 0.5  # units that a fighter could have walked while it was thrown
_ARMS_LENGTH = 1.2  # units at which a pull toward a fighter stops


class Defence(Enum):
    NONE = auto()
    DODGED = auto()
    BLOCKED = auto()
    PARRIED = auto()


class Impacts:
    def __init__(self, referee: "Referee") -> None:
        self.tallies: defaultdict[int, Counter[str]] = defaultdict(Counter)  # the fields of `Tallied`, by id
        self._throw_limits: dict[int, tuple[int, TokenBucket]] = {}  # by id, with the life that each is for
        self.unseen_moves = UnseenMoves(referee.world)
        self._referee = referee
        self._world = referee.world

    def defend(
        self, victim: Fighter, by: int, part: Impact, way: Point | None, time: float, since: float
    ) -> Defence:
        """Record how the victim met an attack at `time`. Without `way`, no guard stops it.

        Defences are never rewound, so one that was in time on the victim's screen works. A dodge also counts
        if it ended after `since`, or a rewound blow would land where the victim had dashed away from.
        """
        record, now, rules = self._referee.record, self._referee.now, self._world.rules
        start, end = victim.effects.get("dodge", (0, 0))
        if start <= time and end > since:
            self.tallies[victim.id]["dodges"] += 1
            record(facts.Dodged(now, victim.id, by))
            return Defence.DODGED
        # A rewound blow is drawn up to a frame late, by clocks that drift, when protection may be over.
        if victim.effect_that_is("intangible", min(since + 2 * FRAME_GRACE, time)):
            return Defence.DODGED
        if not (way and guard.stops(victim, way, time)):
            return Defence.NONE
        if guard.parries(victim, time, rules):
            self.tallies[victim.id]["parries"] += 1
            record(facts.Parried(now, victim.id, by))
            return Defence.PARRIED
        record(facts.Blocked(now, victim.id, by, part.damage))
        if not guard.stamina(victim, now, rules) and not self.stun(victim, guard.BREAK_STUN):
            return Defence.NONE  # it is worn out, though its owner cannot be stunned again yet
        return Defence.BLOCKED

    def land(
        self, victim: Fighter, by: int, part: Impact, cause: Cause, way: Point, centre: Point | None = None
    ) -> None:
        """An undefended hit, which pushes along `way`, and pulls toward `centre` or else the attacker."""
        record, now = self._referee.record, self._referee.now
        mode, shield = self._world.mode, victim.effect_that_is("absorbs_hit", now)
        way, distance = (way, part.push) if shield else mode.push(self._world, victim, part, way, now)
        if shield:
            record(facts.Absorbed(now, victim.id, by, shield))
        elif self._world.phase is facts.Phase.LOBBY:
            record(damage(victim, by, 0, now, cause))
        else:
            wounds = victim.wounds
            if mode.has_health:
                record(damage(victim, by, part.damage, now, cause))
            else:
                percent = min(victim.percent + to_percent(part.damage), facts.MOST_PERCENT)
                record(facts.Hurt(now, victim.id, by, victim.hp, cause, percent))
            self.tallies[by]["damage"] += victim.wounds - wounds
            self.tallies[victim.id]["taken"] += victim.wounds - wounds
        if not victim.hp:
            return
        if part.slow and not shield:
            self._shove(
                victim, part, cause, facts.Affected(now, victim.id, "slow", now + milliseconds(part.slow))
            )
        if part.pull and (attacker := self._world.fighters.get(by)):
            (x, y), (to_x, to_y) = victim.position(now), centre or attacker.position(now)
            gap = math.hypot(to_x - x, to_y - y)
            distance = min(part.pull, gap - (0 if centre else _ARMS_LENGTH))
            way = ((to_x - x) / gap, (to_y - y) / gap) if gap else way
        stun = 0 if shield else milliseconds(part.stun)
        if flight := self._throw(victim, way, distance, stun, not part.pull):
            self._shove(victim, part, cause, flight)

    def stun(self, victim: Fighter, duration: int) -> bool:
        """False if the victim has been stunned too lately, which is what rules out a chain of stuns."""
        now = self._referee.now
        if takes_hold := bool(victim.hp) and not (victim.is_boss or victim.is_under("steady", now)):
            self.unseen_moves.note(victim, now)
            self._referee.record(facts.Affected(now, victim.id, "stun", now + duration))
            unseen_stuns.honour_defences(self._referee, victim)
        return takes_hold

    def heal(self, fighter: Fighter, by: int, amount: int) -> None:
        if fighter.hp and amount and (wounds := fighter.wounds) > 0:
            self._referee.record(facts.Healed(self._referee.now, fighter.id, by, *fighter.mended(amount)))
            self.tallies[by]["healed"] += wounds - fighter.wounds

    def _may_throw(self, victim: Fighter, distance: float) -> bool:
        now, (life, limit) = self._referee.now / 1000, self._throw_limits.get(victim.id, (0, None))
        if not limit or life != victim.spawned_at:
            limit = TokenBucket(_THROWN_PER_SECOND, _THROWN_AT_ONCE, now)
            self._throw_limits[victim.id] = victim.spawned_at, limit
        return limit.take(now, min(distance + _LOST_STRIDE, _THROWN_AT_ONCE))

    def _throw(
        self, victim: Fighter, way: Point, distance: float, stun: int, may_slam: bool
    ) -> facts.KnockedBack | None:
        """Stuns the victim if need be, and returns its flight, which is yet to be recorded."""
        world, now = self._world, self._referee.now
        # Without health, pushes grow until they end the fight, so only pulls could hold anyone.
        is_limited = world.rules.has_characters and (world.mode.has_health or not may_slam)
        if distance <= 0 or victim.is_boss or (is_limited and not self._may_throw(victim, distance)):
            if stun:
                self.stun(victim, stun)
            return None
        end = world.arena.fly(*line_of_flight(world, victim, now, way, distance))
        flown = math.dist(victim.position(now), end)
        duration = round(flown * _THROW_TIME) if world.rules.has_characters else 0
        duration = min(max(duration, KNOCK_TIME), facts.LONGEST_KNOCK)
        slam = may_slam and world.rules.wall_stun > 0 and distance >= _HARD_PUSH and flown < distance - 0.2
        stun = max(stun, duration + milliseconds(world.rules.wall_stun) if slam else 0)
        if stun:
            self.stun(victim, stun)
        if motion.leg_at(victim.track, now).gait < Gait.BRACED or victim.is_under("stun", now):
            ahead = [] if world.arena.is_pit(*end) else motion.waypoints_left(victim.track, now)
            onward = walkable(world.arena, end, ahead[:MOST_WAYPOINTS])
            return facts.KnockedBack(now, victim.id, *to_steps(*end), to_path(onward), duration, slam)
        return None

    def _shove(
        self, victim: Fighter, part: Impact, cause: Cause, fact: facts.Affected | facts.KnockedBack
    ) -> None:
        """A client predicts the shove of a projectile, a charge or an area, but not of a blow or a keg."""
        if type(part) in (Projectile, Movement, Area) and cause is not Cause.BLAST:
            self.unseen_moves.follow_shove(victim, fact)
        else:
            self.unseen_moves.note(victim, fact.at)
        self._referee.record(fact)
