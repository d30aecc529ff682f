"""Compares what one player draws, frame by frame, with what the server then says."""

import math
from dataclasses import dataclass, field

from game.client.drawn_hazards import DrawnArea, DrawnBlow, DrawnProjectile, Relation
from game.sim import facts
from game.sim.combat import guard
from game.sim.combat.characters import Slot
from game.sim.combat.collisions import SWEEP_INTERVAL
from game.sim.combat.lag_compensation import FRAME_GRACE, LONGEST_HIT_DELAY
from game.sim.moves import SLIDE
from game.sim.units import RADIUS, milliseconds
from tests.support.trial import percentile

NEAR = 1.0  # units; a wider miss says nothing about the netcode, and is not counted
HARM = facts.Hurt | facts.KnockedOut | facts.Absorbed
DEFENCE = facts.Dodged | facts.Parried | facts.Blocked
PROMISES = (
    *("projectile missed", "area missed", "blow landed"),
    *("dash v projectile", "parry v projectile", "dash v blow", "parry v blow"),
)
STEPS = "own step", "other step", "hazard step"


@dataclass(eq=False)
class Sighting:
    """One flight or one strike, as it was drawn against one fighter."""

    hazard: object
    victim: int
    strike: float | None = None
    gap: float = math.inf  # the narrowest
    touching: bool = False
    returning: bool = False
    judged: bool = False
    met: list = field(default_factory=list)  # for each touch: "dash", "parry" or "hit"

    @property
    def window(self):
        """The instants between which the server gives its verdict."""
        source = self.hazard.source
        start, end = (self.strike,) * 2 if self.strike else (source.start, source.end + SWEEP_INTERVAL)
        return start, max(end + FRAME_GRACE, source.cast + LONGEST_HIT_DELAY)

    def includes(self, fact):
        (start, end), source = self.window, self.hazard.source
        same = (fact.id, getattr(fact, "by", None), getattr(fact, "cause", source.cause))
        return same == (self.victim, source.owner, source.cause) and start <= fact.at <= end


class Screen:
    """Call `look` after each update. `samples` collects, by name:

    projectile missed, area missed: whether one that was drawn passing within `NEAR` did no harm
    dash or parry v projectile or blow: whether a defence that was drawn in force at the touch worked
    blow landed: whether an own blow that was drawn on an open target did harm, unless it was forestalled
    blow forestalled: whether a defence, stun or knock-out that the striker had yet to see came first
    own step, other step, hazard step: units moved in a frame beyond what the thing's speed allows
    taken back: whether an own hazard that the server denied faded out, and did not just vanish
    warning CHARACTER: ms from the first frame that shows an attack until it strikes or flies
    """

    def __init__(self, player, samples):
        self.player, self.samples = player, samples
        self._places = {}  # of fighters and hazards, in the last frame
        self._speeds = {}
        self._own_time = 0
        self._sightings = {}
        self._verdicts = []
        self._warned = set()

    def look(self):
        world, me = self.player.world, self.player.me
        drawn = world.hazards
        hazards = [*drawn.aimed, *drawn.projectiles, *drawn.landed, *drawn.areas, *drawn.blows]
        for hazard in hazards:
            if hazard.relation is Relation.ENEMY:
                self._note_warning(hazard)
                if type(hazard) is DrawnProjectile and hazard.age >= 0 and me.alive:
                    self._note_flight(hazard)
        for hazard in drawn.struck:
            if hazard.relation is Relation.ENEMY and me.alive and hazard.source.part.is_harmful:
                self._note_strike(hazard)
            elif hazard.relation is Relation.OWN and type(hazard) is DrawnBlow:
                self._note_own_blow(hazard)
        self._note_steps(hazards)
        self._places = {thing: (thing.x, thing.y) for thing in (*world.fighters.values(), *hazards)}
        self._own_time = world.own_time
        self._verdicts += [
            fact for fact in world.applied if isinstance(fact, HARM | DEFENCE | facts.Affected)
        ]
        self._settle()

    def _note_warning(self, hazard):
        source = hazard.source
        if (
            source.slot is Slot.ATTACK
            and not source.deflected
            and (source.owner, source.cast) not in self._warned
        ):
            self._warned.add((source.owner, source.cast))
            name = self.player.world.rules.playable[source.character].name
            self.samples[f"warning {name}"].append(source.start - self.player.world.own_time)

    def _note_flight(self, hazard):
        me = self.player.me
        sighting = self._sightings.setdefault(hazard, Sighting(hazard, me.id))
        x, y = x0, y0 = hazard.x - me.x, hazard.y - me.y
        if hazard in self._places:
            (hx, hy), (mx, my) = self._places[hazard], self._places[me]
            x0, y0 = hx - mx, hy - my
        share = min(max(-(x0 * (x - x0) + y0 * (y - y0)) / ((x - x0) ** 2 + (y - y0) ** 2 or 1), 0), 1)
        gap = math.hypot(x0 + (x - x0) * share, y0 + (y - y0) * share) - hazard.radius - RADIUS
        turned = sighting.returning != (returning := hazard.source.is_returning(hazard.time))
        if gap <= 0 and (turned or not sighting.touching):  # the way back is another hit
            sighting.met.append(self._defence(hazard, (math.cos(hazard.angle), math.sin(hazard.angle))))
        sighting.gap, sighting.touching, sighting.returning = min(sighting.gap, gap), gap <= 0, returning

    def _note_strike(self, hazard):
        me, strike = self.player.me, self._strike_time(hazard)
        sighting = self._sightings[hazard, strike] = Sighting(hazard, me.id, strike)
        if type(hazard) is DrawnBlow:  # the attacker's view says whether it reaches
            distance = math.dist((me.x, me.y), (hazard.x, hazard.y)) or 1
            sighting.met = [
                self._defence(hazard, ((me.x - hazard.x) / distance, (me.y - hazard.y) / distance))
            ]
            return
        (x, y), (x1, y1) = self._place_at(me, hazard, strike), hazard.end
        dx, dy = x1 - hazard.x, y1 - hazard.y
        share = min(max(((x - hazard.x) * dx + (y - hazard.y) * dy) / (dx * dx + dy * dy or 1), 0), 1)
        sighting.gap = math.hypot(x - hazard.x - dx * share, y - hazard.y - dy * share) - hazard.radius
        sighting.met = ["hit"] if sighting.gap <= 0 else []

    def _note_own_blow(self, blow):
        world, strike = self.player.world, self._strike_time(blow)
        x, y = origin = self._place_at(self.player.me, blow, strike)
        reached = [
            (math.dist(origin, there), other.id, other)
            for other in self.player.others
            if other.alive and blow.source.reaches(origin, there := self._place_at(other, blow, strike))
            if world.sight(x, y, there[0] - x, there[1] - y) == 1
        ]
        for _, id, other in sorted(reached)[: 1 if blow.source.part.grab else None]:
            if not (other.protected or other.guarding or other.state.is_under("dodge", other.time)):
                self._sightings[blow, id] = Sighting(blow, id, strike, met=["hit"])

    def _strike_time(self, hazard):
        source = hazard.source
        interval = milliseconds(source.part.interval)
        return source.start + (min(hazard.time, source.end) - source.start) // interval * interval

    def _place_at(self, fighter, hazard, strike):
        """A strike falls between two frames, and the eye puts the fighter between them too."""
        (x0, y0), frame = self._places.get(fighter, (fighter.x, fighter.y)), self._frame_time
        back = min((hazard.time - strike) / frame, 1) if frame and hazard in self._places else 0
        return fighter.x + (x0 - fighter.x) * back, fighter.y + (y0 - fighter.y) * back

    @property
    def _frame_time(self):
        return self.player.world.own_time - self._own_time

    def _defence(self, hazard, way):
        me = self.player.me
        if me.state.is_under("dodge", me.time):  # not during the wind-up of a leap
            return "dash"
        faces = me.guarding and not hazard.source.part.grab and guard.stops(me.state, way, me.time)
        return "parry" if faces and guard.parries(me.state, me.time, self.player.world.rules) else "hit"

    def _note_steps(self, hazards):
        world, seconds = self.player.world, self._frame_time / 1000
        for fighter in world.fighters.values():
            speed, life = self._top_speed(fighter), fighter.state.spawned_at
            last_speed, last_life = self._speeds.get(fighter, (0, None))
            self._speeds[fighter] = speed, life
            if life == last_life:
                step = math.dist((fighter.x, fighter.y), self._places[fighter])
                name = "own step" if fighter is world.me else "other step"
                self.samples[name].append(max(step - max(speed, last_speed) * seconds, 0))
        for hazard in hazards:
            if type(hazard) is not DrawnBlow and hazard in self._places:
                step = math.dist((hazard.x, hazard.y), self._places[hazard])
                speed = hazard.source.speed * 1000 if hazard.source.flies else 0
                self.samples["hazard step"].append(max(step - speed * seconds, 0))
        for gone in self._places.keys() - {*hazards, *world.fighters.values()}:
            is_own = getattr(gone, "relation", None) is Relation.OWN
            if is_own and (gone in world.hazards.fading or gone.time < gone.source.start):
                self.samples["taken back"].append(gone in world.hazards.fading)

    def _top_speed(self, fighter):
        """A dash, a charge, a leap or a knock-back counts while one is shown."""
        rules, character = self.player.world.rules, fighter.state.character
        speed = character.walk_speed * (rules.haste_factor if fighter.haste else 1)
        slide = SLIDE if "_" in self.player.world.arena.text else 1
        speed += fighter.dashing * slide * rules.dash_distance / rules.dash_time
        speed += fighter.knocked * 1000 / 60  # the pace of a long throw
        if fighter.charging or fighter.leap is not None:
            moves = [ability.movement for slot in Slot if (ability := character.ability(slot))]
            speed += max(move.range / move.time for move in moves if move)
        return speed

    def _settle(self):
        time = self.player.world.time
        for key, sighting in list(self._sightings.items()):
            if time > sighting.window[1] + 2000:  # kept meanwhile, to answer for the harm that it did
                del self._sightings[key]
            elif time > sighting.window[1] + 700 and not sighting.judged:
                sighting.judged = True
                self._judge(sighting)
        self._verdicts = [fact for fact in self._verdicts if fact.at > time - 4000]

    def _judge(self, sighting):
        hazard, met = sighting.hazard, sighting.met
        said = [fact for fact in self._verdicts if sighting.includes(fact)]
        if hazard.relation is Relation.OWN:
            harmed = any(isinstance(fact, HARM) for fact in said)
            forestalled = not harmed and (bool(said) or self._came_too_late(sighting))
            self.samples["blow forestalled"].append(forestalled)
            if not forestalled:
                self.samples["blow landed"].append(harmed)
            return
        mine = [fact for fact in said if self._culprit(fact) is sighting]
        kind = {DrawnProjectile: "projectile", DrawnArea: "area", DrawnBlow: "blow"}[type(hazard)]
        if not met and sighting.gap < NEAR:
            self.samples[f"{kind} missed"].append(not any(isinstance(fact, HARM) for fact in mine))
        elif met and "hit" not in met and (said or kind != "blow"):
            failed = any(isinstance(fact, HARM | facts.Blocked) for fact in mine)
            self.samples[f"{met[0]} v {kind}"].append(not failed)

    def _culprit(self, fact):
        """A fact does not say which of several stars it means: one drawn hitting, or else the nearest."""
        suspects = [sighting for sighting in self._sightings.values() if sighting.includes(fact)]
        return min(suspects, key=lambda sighting: ("hit" not in sighting.met, sighting.gap))

    def _came_too_late(self, blow):
        """Whether either was knocked out, or the striker stunned, before the striker could know."""
        striker, (start, end) = blow.hazard.owner, blow.window
        return any(
            fact.id in (striker, blow.victim)
            if type(fact) is facts.KnockedOut
            else (fact.id, getattr(fact, "effect", "")) == (striker, "stun") and fact.at <= start
            for fact in self._verdicts
            if blow.hazard.source.cast - LONGEST_HIT_DELAY < fact.at <= end
        )


def figures_of(samples):
    """The figures that the docs publish. A share comes with the number of its samples."""
    shares = (*PROMISES, "blow forestalled", "taken back")
    figures = {
        name: (sum(samples[name]) / len(samples[name]), len(samples[name]))
        for name in shares
        if samples[name]
    }
    for name in STEPS:
        figures[f"{name} p99"], figures[f"{name} max"] = percentile(samples[name], 0.99), max(samples[name])
    for name in sorted(name for name in samples if name.startswith("warning")):
        figures[name] = round(percentile(samples[name], 0.5)), round(percentile(samples[name], 0.01))
    return figures
