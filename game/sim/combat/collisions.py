"""Judges whom each hazard hits. Only the server does.

On a slow link the attacker and the target see different things, so one of them must be favoured. A blow lands
at once, and is judged by what the attacker saw: the targets are rewound (`lag_compensation`). A projectile or
a marked area can be dodged, and is judged by what the target saw: nothing is rewound, and the target's client
draws it at the instant at which it predicts its own fighter.

A link can be slower than a wind-up, so that an attack strikes before its target has been shown it. Such a hit
waits until the news has arrived and been drawn, and a defence begun meanwhile counts.
"""

import bisect
import math
from typing import TYPE_CHECKING, NamedTuple

from game.sim import facts, motion
from game.sim.combat import blows, guard
from game.sim.combat.characters import MOST_COPIES, Arc, Area, Projectile, Wall
from game.sim.combat.clearance import CROWD, clear_until
from game.sim.combat.hazards import Hazard, deflect
from game.sim.combat.impacts import Defence, Impacts
from game.sim.combat.lag_compensation import FRAME_GRACE, hit_lands_at
from game.sim.combat.walls import Walls
from game.sim.fighter import Fighter
from game.sim.terrain.props import props_near
from game.sim.units import RADIUS, Point, milliseconds

if TYPE_CHECKING:
    from game.sim.referee import Referee

SWEEP_INTERVAL = 25  # ms; the test is swept, so this sets only how soon a hit is known
_SLACK = 2.0  # units that a fighter can move within one sweep


class Contact(NamedTuple):
    hazard: Hazard
    victim: Fighter
    way: Point  # along which it pushes
    time: float
    since: float  # earlier than `time` if the victim was rewound


class Collisions:
    def __init__(self, referee: "Referee", impacts: Impacts) -> None:
        self._referee = referee
        self._world = referee.world
        self._impacts = impacts
        self._walls = Walls(referee)
        # Whom each flying hazard has met, and whether on its way back.
        self._flying: dict[Hazard, set[tuple[int, bool]]] = {}
        self._swept_at: int | None = None  # None while nothing flies
        self._clear_until: dict[Hazard, float] = {}  # see `clearance`
        self._quiet_until = 0.0  # when a sweep next has anything to do
        self._last_landed: dict[int, int] = {}  # the latest click of each fighter that has hit, for accuracy
        self._fallen: list[Fighter] = []
        self._last_area: dict[int, tuple[int, ...]] = {}  # the strike that each fighter last stood in

    def watch(self, hazards: list[Hazard], rewind: int) -> None:
        """Take up the hazards of one ability."""
        is_harmful = False
        for hazard in hazards:
            is_harmful |= hazard.part.is_harmful
            if hazard.flies:
                self._flying[hazard] = set()
            else:
                self._referee.schedule(hazard.start, self._strike, (hazard, rewind))
        if is_harmful:
            self._impacts.tallies[hazards[0].owner]["attacks"] += 1
        self._keep_sweeping()

    def look_afresh(self) -> None:
        """After a fact that `disturbs` what was known to be clear."""
        self._clear_until.clear()
        self._quiet_until = 0

    def _keep_sweeping(self) -> None:
        self._quiet_until = 0
        if self._flying and self._swept_at is None:
            self._swept_at = now = self._referee.now
            self._referee.schedule(now - now % SWEEP_INTERVAL + SWEEP_INTERVAL, self._sweep)

    def _strike(self, plan: tuple[Hazard, int]) -> None:
        hazard, rewind = plan
        part, now = hazard.part, self._referee.now
        if hazard.end < now or self._world.hazards.get(hazard.id) is not hazard:
            return
        if type(part) is Arc:
            self._strike_blow(hazard, now - rewind)
        elif type(part) is Area:
            self._strike_area(hazard)
            self._referee.schedule(now + milliseconds(part.interval), self._strike, plan)
        elif type(part) is Wall:
            self._walls.raise_(hazard, part)
        self._count_fallen()

    def _strike_blow(self, hazard: Hazard, seen: int) -> None:
        """Lag compensation: the targets and the arena are rewound to the instant `seen`."""
        world, now = self._world, self._referee.now
        owner, arena = world.fighters[hazard.owner], world.arena_at(seen)
        drawn = self._impacts.unseen_moves.as_drawn(owner, now)
        origin = x, y = drawn.position(now)
        # The news of what has moved the striker may have reached it sooner than is allowed for.
        origins = [origin] if drawn is owner else [origin, owner.position(now)]
        for victim, way in blows.reached(hazard, world, origins, seen, now):
            self._meet(Contact(hazard, victim, way, now, seen))
        struck = [
            tile
            for tile, there in props_near(world.arena, origin, hazard.part.range + RADIUS)
            if hazard.reaches(origin, there) and arena.fixed_sight(x, y, there[0] - x, there[1] - y) == 1
        ]
        self._referee.props.strike(struck, hazard.owner)

    def _strike_area(self, hazard: Hazard) -> None:
        part, now = hazard.part, self._referee.now
        is_line = type(part) is Area and part.line
        extent = hazard.radius + hazard.length * is_line
        for fighter, there in self._near(hazard.far_end, extent, now):
            if not (fighter.hp and hazard.covers(there)):
                continue
            strike = hazard.id // MOST_COPIES, now  # the same for all copies of one part
            if self._last_area.get(fighter.id) == strike:
                continue
            self._last_area[fighter.id] = strike
            if fighter.side == hazard.side:
                self._impacts.heal(fighter, hazard.owner, part.heal)
            elif part.is_harmful and not self._impacts.unseen_moves.was_seen_to_miss(hazard, fighter, now):
                self._meet(Contact(hazard, fighter, hazard.outward(there), now, now))
        if part.damage:
            near = props_near(self._world.arena, hazard.far_end, extent + RADIUS)
            struck = [tile for tile, there in near if hazard.covers(there, RADIUS)]
            self._referee.props.strike(struck, hazard.owner)

    def _near(self, centre: Point, distance: float, time: int) -> list[tuple[Fighter, Point]]:
        """The living fighters who are about that near or nearer, and where: a broad phase."""
        bound = distance + _SLACK
        return [
            (fighter, there)
            for fighter in self._world.fighters.values()
            if fighter.hp and math.dist(centre, there := motion.position(fighter.track, time)) < bound
        ]

    def _sweep(self, _: None) -> None:
        referee = self._referee
        now = referee.now
        if now >= self._quiet_until:
            self._move_hazards(self._swept_at or 0, now)
        if not self._flying:
            self._swept_at = None
            return
        if now + SWEEP_INTERVAL < self._quiet_until:  # so the sweeps that would find nothing are left out
            until = referee.quiet_until
            until = until if until < self._quiet_until else math.ceil(self._quiet_until)
            now += (until - now - 1) // SWEEP_INTERVAL * SWEEP_INTERVAL if until > now else 0
        self._swept_at = now
        referee.schedule(now + SWEEP_INTERVAL, self._sweep)

    def _move_hazards(self, since: int, now: int) -> None:
        world, clear = self._world, self._clear_until
        airborne, quiet_until = [], math.inf
        for hazard in list(self._flying):
            if hazard.end <= since or hazard.end < hazard.start or hazard.owner not in world.fighters:
                del self._flying[hazard]
                clear.pop(hazard, None)
            elif hazard.start <= now:
                airborne.append(hazard)
            elif hazard.start < quiet_until:
                quiet_until = hazard.start
        self._quiet_until, bodies, is_sparse = quiet_until, None, len(world.fighters) <= CROWD
        for hazard in airborne:
            if not (hazard in self._flying and hazard.end > since):
                continue
            if (wake := clear.get(hazard, 0)) <= now and is_sparse:
                wake = clear[hazard] = min(clear_until(hazard, world, since), hazard.end + SWEEP_INTERVAL)
            if wake < self._quiet_until:
                self._quiet_until = wake
            if wake <= now:
                # Sorted along x, so that each hazard looks only at the fighters near it: sweep and prune.
                bodies = bodies or sorted(
                    [(*motion.position(f.track, now), f.id) for f in world.fighters.values() if f.hp]
                )
                self._fly(hazard, bodies, airborne, since)
        if bodies:
            self._count_fallen()

    def _fly(
        self, hazard: Hazard, bodies: list[tuple[float, float, int]], airborne: list[Hazard], since: int
    ) -> None:
        world, now, part, met = self._world, self._referee.now, hazard.part, self._flying[hazard]
        here = x, y = hazard.position(min(now, hazard.end))
        reach = hazard.radius + RADIUS + hazard.speed * (now - since) + _SLACK
        nearby = bodies[bisect.bisect(bodies, (x - reach,)) : bisect.bisect(bodies, (x + reach,))]
        targets = [
            fighter
            for _, body_y, id in nearby
            if abs(body_y - y) < reach and (fighter := world.fighters[id]).hp and fighter.side != hazard.side
        ]
        for time, id in sorted(hazard.first_touches(targets, since, now)) if targets else ():
            returning = hazard.is_returning(time)
            if (id, returning) in met or self._stops_at_cover(hazard, since, time):
                continue
            met.add((id, returning))
            if self._impacts.unseen_moves.was_seen_to_miss(hazard, victim := world.fighters[id], time):
                continue
            if self._touch(hazard, victim, time, returning):
                return
        if stop := self._stops_at_cover(hazard, since, now):
            self._referee.record(facts.HazardEnded(now, hazard.id))
            del self._flying[hazard]
            self._referee.props.strike_at(stop, hazard.owner)
        elif world.arena.has_loose_cover and not hazard.stops_at_cover:
            near = props_near(world.arena, here, hazard.radius + RADIUS)
            struck = [tile for tile, there in near if math.dist(here, there) < hazard.radius + RADIUS]
            self._referee.props.strike(struck, hazard.owner)
        if type(part) is Projectile and part.deflects and not stop:
            for other in airborne:
                is_foe = other.side != hazard.side and other in self._flying and other.end > now
                # Only once, or two gusts would toss it to and fro in every sweep.
                turns = (
                    is_foe and type(other.part) is Projectile and not (other.part.deflects or other.deflected)
                )
                if turns and math.dist(here, other.position(now)) < hazard.radius + other.radius:
                    self._deflect(other, world.fighters[hazard.owner], now)

    def _touch(self, hazard: Hazard, victim: Fighter, time: float, returning: bool) -> bool:
        """True if that is the end of the hazard."""
        (dx, dy), part = hazard.way, hazard.part
        defence = self._meet(Contact(hazard, victim, (-dx, -dy) if returning else (dx, dy), time, time))
        if type(part) is not Projectile:
            return hazard.end < self._referee.now and defence is Defence.PARRIED
        if defence is Defence.PARRIED:
            return True
        if ends := defence is Defence.BLOCKED or (defence is Defence.NONE and not hazard.passes_fighters):
            self._referee.record(facts.HazardEnded(max(math.ceil(time), hazard.start), hazard.id))
            del self._flying[hazard]
        return ends

    def _meet(self, contact: Contact) -> Defence:
        time, lag = contact.time, contact.victim.lag
        dashed_at = contact.victim.effects.get("dodge", (0, 0))[0]
        if lag and time < dashed_at <= min(time + FRAME_GRACE, self._referee.now):
            time = dashed_at  # a dash in the frame of the touch is drawn passing through, even out of a guard
        if (defence := self._defend(contact, time)) is Defence.NONE:
            if lag:
                shown = hit_lands_at(contact.hazard.cast, contact.time, lag)
                self._referee.schedule(shown, self._meet_once_shown, contact)
            else:
                self._land(contact)
        return defence

    def _meet_once_shown(self, contact: Contact) -> None:
        world, victim, time = self._world, contact.victim, contact.time
        is_there = world.fighters.get(victim.id) is victim and victim.hp and victim.spawned_at <= time
        if not (is_there and contact.hazard.owner in world.fighters and world.phase in facts.ACTIVE_PHASES):
            return
        starts = (victim.effects.get(name, (0, 0))[0] for name in ("dodge", "guard"))
        begun = max((start for start in starts if time <= start <= self._referee.now), default=None)
        if begun is not None and self._defend(contact, begun) is not Defence.NONE:
            return
        if not self._impacts.unseen_moves.was_seen_defended(contact.hazard, victim, contact.way, time):
            self._land(contact)
            self._count_fallen()

    def _defend(self, contact: Contact, time: float) -> Defence:
        hazard, victim, way, _, since = contact
        part, owner = hazard.part, self._world.fighters[hazard.owner]
        if type(part) is Arc and victim.lag:
            place = self._impacts.unseen_moves.as_drawn(victim, time).position(time)
            way = blows.way_as_guarded(owner, victim, place, way, time)
        stoppable = way if hazard.is_stopped_by_guard else None
        defence = self._impacts.defend(victim, owner.id, part, stoppable, time, since)
        if defence is Defence.PARRIED and type(part) is not Projectile:
            self._impacts.stun(owner, guard.PARRY_STUN)
        elif defence is Defence.PARRIED and self._world.hazards.get(hazard.id) is hazard:
            self._deflect(hazard, victim, contact.time)
        return defence

    def _land(self, contact: Contact) -> None:
        hazard, victim, owner = contact.hazard, contact.victim, contact.hazard.owner
        centre = hazard.far_end if type(hazard.part) is Area else None
        self._impacts.land(victim, owner, hazard.part, hazard.cause, contact.way, centre)
        if not hazard.deflected and self._last_landed.get(owner, -1) < hazard.cast:
            self._last_landed[owner] = hazard.cast
            self._impacts.tallies[owner]["hits"] += 1
        if not victim.hp:
            self._fallen.append(victim)

    def _deflect(self, hazard: Hazard, by: Fighter, time: float) -> None:
        """Send a projectile back at whoever threw it."""
        world, now = self._world, self._referee.now
        turned = deflect(hazard, by, world.fighters[hazard.owner], time, now, world.arena)
        self._referee.record(turned.describe(now))
        self._flying.pop(hazard, None)
        if (current := world.hazards.get(hazard.id)) and current is not hazard:
            self._flying[current] = set()
            self._keep_sweeping()

    def _stops_at_cover(self, hazard: Hazard, since: float, until: float) -> Point | None:
        """Where it meets a prop or a raised wall. The fixed walls were allowed for at the launch."""
        arena = self._world.arena
        if not (arena.has_loose_cover and hazard.stops_at_cover):
            return None
        (x0, y0), (x1, y1) = hazard.position(since), hazard.position(min(until, hazard.end))
        share = arena.loose_sight(x0, y0, x1 - x0, y1 - y0)
        return (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share) if share < 1 else None

    def _count_fallen(self) -> None:
        """Only after every hit of one instant, so that two who fell each other both count."""
        fallen, self._fallen = self._fallen, []
        for fighter in fallen:
            self._referee.knocked_out(fighter)
