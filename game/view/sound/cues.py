"""Which sound each event makes, where it comes from, and how much it matters to the player.

A move's sound is named after a part's `art` and a stage, such as `fan-release`:

    wind-up   the click of a skill, a special or a blow
    release   the move leaves the fighter
    strike    a blow or an area strikes, or a projectile stops
    pulse     an area strikes again
    hit       someone is hurt

If there is no such file, the kind of part stands in for the art, as in `projectile-release`.
"""

import math
from collections.abc import Container, Iterator
from enum import IntEnum
from typing import NamedTuple

from game.client import events
from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnArea, DrawnHazard, Relation
from game.client.world import ClientWorld
from game.sim.combat.characters import Ability, Arc, Area, Part, Slot
from game.sim.facts import Cause, Phase
from game.sim.units import Point
from game.view.sound.terrain import TerrainNoises
from game.view.terrain.pits import depth_under

STREAK = 3  # knock-outs in a row that are worth announcing
_BROKEN = 0.05  # of a guard's stamina
_LONG_WIND_UP = 0.4  # seconds; even a plain attack that takes this long gives a warning
_REFUSAL_PAUSE = 150  # ms; refusals closer together than this come from a held key, which buzzes once
_BIG_LAUNCH = 7.5  # units
_MARGIN = 1.5  # units by which an attack may miss the player and still be a threat


class Priority(IntEnum):
    BACKGROUND = 0  # other people's fighting
    NOTABLE = 1  # their specials, parries and knock-outs
    THREAT = 2  # an enemy's move that may reach the player
    PERSONAL = 3  # done by the player or to the player, or announced to all


class Cue(NamedTuple):
    name: str
    priority: Priority = Priority.PERSONAL
    place: Point | None = None  # None for the player's own sounds and for announcements


class Cues:
    """Of one world. `names` are the sounds that exist."""

    def __init__(self, world: ClientWorld, names: Container[str]) -> None:
        self.world = world
        self._names = names
        self._arena = world.arena
        self._terrain = TerrainNoises(world)
        self._charging = False  # the player's special was not ready in the last frame
        self._refused_at = -math.inf
        self._slams: list[tuple[float, Cue]] = []  # with the instant at which the fighter reaches the wall

    def of_frame(self) -> list[Cue]:
        """Call once in each frame."""
        if self.world.restarted:
            self._arena, self._slams = self.world.arena, []
        cues = [cue for event in self.world.events for cue in self._of_event(event)]
        return [cue for cue in (*cues, *self._of_changes(), *self._of_terrain()) if cue.name]

    def _of_event(self, event: events.Event) -> list[Cue]:
        world, me = self.world, self.world.me
        match event:
            case events.WindUp(_, _, Ability() as ability, slot):
                first = ability.parts[0]
                warns = slot != Slot.ATTACK or type(first) is Arc or ability.wind_up >= _LONG_WIND_UP
                return [self._of_move(event, ability, "wind-up")] if warns else []
            case events.Attack(ability=Ability() as ability):
                return [self._of_move(event, ability, "release")]
            case events.Attack(fighter):
                return [self._at("attack", fighter)]
            case events.Struck(hazard) | events.Landed(hazard):
                return [self._of_hazard(hazard)]
            case events.Dash(fighter):
                return [self._at("dash", fighter)]
            case events.Threw(fighter):
                return [self._at("throw", fighter, None, Priority.NOTABLE)]
            case events.Guard(fighter):
                return [self._at("guard-up", fighter)]
            case events.Blocked(fighter, by):
                return [self._at("guard-block", fighter, by)]
            case events.Parried(fighter, by):
                return [self._at("parry", fighter, by, Priority.NOTABLE)]
            case events.Dodged(fighter, by):
                return [self._at("dodge", fighter, by)]
            case events.Stunned(fighter) if fighter.guard_stamina < _BROKEN:
                # Not with the block, which is predicted before the break is known.
                return [self._at(name, fighter, None, Priority.NOTABLE) for name in ("guard-break", "stun")]
            case events.Stunned(fighter):
                return [self._at("stun", fighter, self._last_attacker(fighter))]
            case events.Slammed(fighter, _, _, seconds):
                cue = self._at("wall-slam", fighter, self._last_attacker(fighter), Priority.NOTABLE)
                self._slams.append((world.time + 1000 * seconds, cue))
            case events.Launched(fighter, _, distance):
                name = "big-launch" if distance >= _BIG_LAUNCH else "launch"
                return [self._at(name, fighter, self._last_attacker(fighter), Priority.NOTABLE)]
            case events.Healed(fighter, by) if by:  # resting is silent
                return [self._at("healed", fighter, by)]
            case events.Sprung(fighter):
                return [self._at("spring-pad", fighter)]
            case events.Hit(cause=Cause.FALL):
                pass  # its knock-out is heard
            case events.Hit(fighter, by, 0) if world.phase is not Phase.LOBBY:
                return [self._at("blocked", fighter, by)]
            case events.Hit(fighter, by) if fighter is me:
                return [self._at(self._hit(event), by or fighter, me), Cue("hurt")]
            case events.Hit(fighter, by):
                hit = self._at(self._hit(event), fighter, by)
                return [hit, Cue("landed")] if me and by is me else [hit]
            case events.KnockOut(fighter, by) if fighter.npc:
                return [self._at("enemy-down", fighter, by)]
            case events.KnockOut(fighter, by) if me and by is me:
                reward = Cue("streak" if me.streak >= STREAK else "scored")
                return [self._at(self._knock_out(event), fighter, by), reward]
            case events.KnockOut(fighter, by):
                return [self._at(self._knock_out(event), fighter, by, Priority.NOTABLE)]
            case events.Spawned(fighter):
                return [self._at("enemy-spawn" if fighter.npc else "spawn", fighter)]
            case events.PickedUp(fighter, pickup):
                return [self._at(pickup.kind, fighter)]
            case events.Entered(fighter) if not fighter.bot:
                return [Cue("entered", Priority.NOTABLE)]
            case events.Left(fighter) if not fighter.bot:
                return [Cue("left", Priority.NOTABLE)]
            case events.PhaseChanged(Phase.FIGHT):
                return [Cue("fight")]
            case events.PhaseChanged(Phase.ROUND_OVER | Phase.RESULTS):
                return [Cue("defeat" if me and me.state.side != world.winner else "victory")]
            case events.Announced(what) if what in self._names:
                return [Cue(what)]
            case events.Ordered():
                return [Cue("walk")]
            case events.Refused():
                pause, self._refused_at = abs(world.time - self._refused_at), world.time
                return [Cue("refused")] if pause > _REFUSAL_PAUSE or not world.rules.has_characters else []
        return []

    def _of_changes(self) -> Iterator[Cue]:
        """What has no event of its own in this frame: wall slams, the special and temporary walls."""
        world, me, arena = self.world, self.world.me, self.world.arena
        yield from (cue for due, cue in self._slams if due <= world.time)
        self._slams = [(due, cue) for due, cue in self._slams if due > world.time]
        if me and self._charging and me.charge >= 1:
            yield Cue("special-ready")
        self._charging = me is not None and me.charge < 1
        before, self._arena = self._arena, arena
        if arena.base is before.base:
            for name, priority, tiles in (
                ("wall-rise", Priority.NOTABLE, arena.raised - before.raised),
                ("wall-sink", Priority.BACKGROUND, before.raised - arena.raised),
            ):
                for place in map(arena.centre, tiles):
                    is_near = me and math.dist(place, (me.x, me.y)) <= me.attack_range
                    yield Cue(name, Priority.THREAT if is_near else priority, place)

    def _of_terrain(self) -> Iterator[Cue]:
        me = self.world.me
        for name, place, danger in self._terrain.of_frame():
            is_near = me and me.alive and math.dist(place, (me.x, me.y)) <= danger
            yield Cue(name, Priority.THREAT if is_near else Priority.NOTABLE, place)

    def _of_move(self, event: events.WindUp | events.Attack, ability: Ability, stage: str) -> Cue:
        fighter, me = event.fighter, self.world.me
        priority = Priority.NOTABLE if event.slot == Slot.SPECIAL else Priority.BACKGROUND
        is_enemy = me and me.alive and fighter.state.side != me.state.side
        if me and is_enemy and any(_may_reach(part, fighter, event.angle, me) for part in ability.parts):
            priority = Priority.THREAT
        return self._at(self._name(ability.parts[0], stage), fighter, priority=priority)

    def _of_hazard(self, hazard: DrawnHazard) -> Cue:
        me, part, place = self.world.me, hazard.source.part, (hazard.x, hazard.y)
        repeats = type(part) is Area and hazard.age >= part.interval
        is_special = hazard.source.slot == Slot.SPECIAL and type(part) is Area and not repeats
        priority = Priority.NOTABLE if is_special else Priority.BACKGROUND
        if hazard.relation is Relation.OWN:
            priority = Priority.PERSONAL
        elif me and me.alive and hazard.relation is Relation.ENEMY:
            is_near = math.dist(place, (me.x, me.y)) <= _MARGIN + (hazard.radius or part.range)
            if is_near or (isinstance(hazard, DrawnArea) and hazard.covers(me.x, me.y)):
                priority = Priority.THREAT
        return Cue(self._name(part, "pulse" if repeats else "strike"), priority, place)

    def _at(
        self,
        name: str,
        fighter: DrawnFighter,
        other: DrawnFighter | None = None,
        priority: Priority = Priority.BACKGROUND,
    ) -> Cue:
        """A sound from `fighter`. It has `priority` unless the player is that fighter or the `other`."""
        me = self.world.me
        if fighter is me:
            return Cue(name)
        return Cue(name, Priority.PERSONAL if me and other is me else priority, (fighter.x, fighter.y))

    def _name(self, part: Part, stage: str) -> str:
        """Empty if this stage is silent."""
        names = f"{part.art}-{stage}", f"{type(part).__name__.lower()}-{stage}"
        return next((name for name in names if name in self._names), "")

    def _knock_out(self, event: events.KnockOut) -> str:
        return depth_under(self.world.arena, event.fighter) if event.cause is Cause.FALL else "knock_out"

    def _hit(self, hit: events.Hit) -> str:
        if hit.cause is Cause.FIRE:
            return "burnt"
        ability = hit.by.state.character.ability(hit.cause) if hit.by and hit.cause <= Slot.SPECIAL else None
        part = next((part for part in ability.parts if part.damage), None) if ability else None
        return (part and self._name(part, "hit")) or "hit"

    def _last_attacker(self, fighter: DrawnFighter) -> DrawnFighter | None:
        hits = (e for e in reversed(self.world.events) if isinstance(e, events.Hit) and e.fighter is fighter)
        return next((hit.by for hit in hits), None)


def _may_reach(part: Part, user: DrawnFighter, angle: float, target: DrawnFighter) -> bool:
    """Whether a part that is aimed along `angle` could touch the target, or nearly."""
    dx, dy = target.x - user.x, target.y - user.y
    along = min(max(dx * math.cos(angle) + dy * math.sin(angle), 0), part.range)
    aside = math.hypot(dx - along * math.cos(angle), dy - along * math.sin(angle))
    fan = min(getattr(part, "spread", 0) or getattr(part, "angle", 0), 180)
    width: float = getattr(part, "radius", 0) + along * math.sin(math.radians(fan / 2))
    return part.is_harmful and aside <= width + _MARGIN
