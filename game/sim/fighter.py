"""One fighter's state, and what its own orders do to it."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from game.sim import motion
from game.sim.combat import guard
from game.sim.combat.boons import Boons, blessed, dash_share
from game.sim.combat.characters import BUILT_IN, Ability, Character, Enemy, Slot
from game.sim.combat.effects import EFFECTS, HASTENING
from game.sim.facts import (
    Answer,
    Attacked,
    BodySet,
    Dashed,
    EffectSpan,
    Entered,
    Guarded,
    StatsSet,
    Summoned,
    Tallied,
    Threw,
    TrackLeg,
    Used,
    Walked,
)
from game.sim.motion import Gait, Leg, Pace, Track
from game.sim.rules import OnTheMove, Rules
from game.sim.units import HORDE, MOST_WAYPOINTS, STEPS, Point, milliseconds, to_path, waypoints

TIMERS = (
    *("spawned_at", "died_at", "attack_ready", "dash_ready"),
    *("skill_ready", "used_at", "busy_until", "guard_full_at"),
)
_SHOWN_PAST = 300  # ms of the track that a description includes, for clients that draw the past


def to_percent(damage: int) -> int:
    """What so much damage or healing is worth in a mode without health."""
    return (damage + 1) // 2


@dataclass(slots=True, eq=False)
class Fighter:
    id: int
    name: str
    look: int
    colour: int
    bot: bool
    track: Track
    character: Character
    choice: str = ""  # the character that its player wants; only the server knows
    npc: bool = False  # an enemy that the match has summoned, and no contestant
    boons: Boons = ()  # which `character` includes
    hp: int = 0
    percent: int = 0  # the damage taken in a mode without health, where `hp` stays full until a fall
    aim: int = 0  # the angle of the last attack
    team: int = 0
    kills: int = 0
    deaths: int = 0
    streak: int = 0
    score: int = 0  # what the mode counts: knock-outs, rounds won...
    orders: int = 0  # how many have been answered
    ping: int = 0
    lag: int = 0  # ms after a click by which its player has been shown the attack; only the server knows

    spawned_at: int = 0
    died_at: int = 0
    attack_ready: int = 0
    dash_ready: int = 0
    skill_ready: int = 0
    charge: int = 0  # toward the special
    slot: Slot = Slot.ATTACK  # of the last ability used
    used_at: int = 0
    busy_until: int = 0  # when it has recovered from that
    guard_angle: int = 0
    guard_full_at: int = 0  # see `guard`
    tally: Tallied | None = None  # during the results
    effects: dict[str, tuple[int, int]] = field(default_factory=dict)  # when each starts and ends
    side: int = field(init=False)  # equal for allies, and what a winner is named by

    def __post_init__(self) -> None:
        self.side = self.team or self.id

    @classmethod
    def summoned(cls, fact: Summoned, rules: Rules) -> "Fighter":
        kind = replace(blessed(rules.cast[fact.character % len(rules.cast)], fact.boons), health=fact.health)
        track = [motion.standing(fact.at, fact.x / STEPS, fact.y / STEPS)]
        name = kind.title if type(kind) is Enemy else kind.name
        enemy = cls(fact.id, name, 0, 0, True, track, kind, npc=True, boons=fact.boons, team=HORDE)
        enemy.hp, enemy.spawned_at = fact.health, fact.at
        return enemy

    @property
    def wounds(self) -> int:
        """The damage that it carries, whether the mode counts health or a percentage."""
        return self.character.health - self.hp + self.percent

    def mended(self, amount: int) -> tuple[int, int]:
        """Its `hp` and `percent` after so much healing."""
        return min(self.hp + amount, self.character.health), max(self.percent - to_percent(amount), 0)

    @property
    def is_boss(self) -> bool:
        return type(self.character) is Enemy and self.character.boss

    def position(self, time: float) -> Point:
        return motion.position(self.track, time)

    def copy(self) -> "Fighter":
        twin = Fighter(*_fields_of(self))  # several times as quick as `copy.copy`
        twin.track, twin.effects = self.track.copy(), self.effects.copy()
        return twin

    def effect_that_is(self, trait: str, time: float) -> str | None:
        """The name of an effect in force that has this attribute of `Effect`."""
        for name, (start, end) in self.effects.items():
            if start <= time < end and getattr(EFFECTS[name], trait):
                return name
        return None

    def ends(self, effect: str) -> int:
        return self.effects.get(effect, (0, 0))[1]

    def is_under(self, effect: str, time: float) -> bool:
        start, end = self.effects.get(effect, (0, 0))
        return start <= time < end

    def is_carrying(self, time: float) -> bool:
        """From the touch on, though the load is felt only a moment later."""
        return time < self.ends("carrying")

    def cut_short(self, effect: str, at: int) -> None:
        """It stays on record, since a hit may be judged a moment in the past."""
        if self.ends(effect) > at:
            self.effects[effect] = self.effects[effect][0], at

    def gain_charge(self, points: int) -> None:
        if special := self.character.special:
            self.charge = min(self.charge + points, special.charge)

    def dash_cooldown(self, rules: Rules) -> float:
        """In seconds."""
        return max(rules.dash_cooldown * dash_share(self.boons), rules.dash_time)

    def paces(self, rules: Rules, at: float) -> list[Pace]:
        paces = []
        for name, (start, end) in self.effects.items():
            if end > at and ((effect := EFFECTS[name]).speed or effect.disabling):
                paces.append((start, end, effect.speed.of(rules) if effect.speed else 0))
        if at < self.busy_until and (ability := self.character.ability(self.slot)):
            paces.append((self.used_at, self.busy_until, ability.pace))
        return paces

    def top_speed(self, rules: Rules, since: float) -> float:
        """The fastest that it may walk from then on, unless it gains an effect."""
        speed = self.character.walk_speed
        for name, pace in HASTENING:
            if name in self.effects and self.ends(name) > since:
                speed *= max(pace.of(rules), 1)
        return speed

    def act(self, fact: Answer, rules: Rules) -> None:
        """Carry out the answer to an order. The server and a predicting client both come through here."""
        self.orders += 1
        if type(fact) is Walked:
            self.walk(fact.at, waypoints(fact.path), rules)
        elif type(fact) is Attacked:
            self._start_attack(fact.at, fact.angle, Slot.ATTACK, self.character.attack)
            if rules.attack_on_the_move is OnTheMove.STOP:
                self.walk(fact.at, (), rules)
        elif type(fact) is Used:
            if ability := self.character.ability(fact.slot):
                self._use(fact, ability, rules)
        elif type(fact) is Guarded:
            self.guard_full_at = guard.full_at_after(self, fact.at, fact.until, rules)
            start = self.effects["guard"][0] if self.is_under("guard", fact.at) else fact.at
            self.effects["guard"], self.guard_angle = (start, fact.until), fact.angle
            self.walk_on(fact.at, rules)
        elif type(fact) is Dashed:
            self.dash_ready = fact.at + milliseconds(self.dash_cooldown(rules))
            landing = fact.x / STEPS, fact.y / STEPS
            motion.burst(self.track, fact.at, milliseconds(rules.dash_time), landing, Gait.DASH)
            if rules.has_characters:
                self.busy_until = fact.at + milliseconds(rules.dash_time)
                self.used_at = 0
                self.effects["dodge"] = fact.at, fact.at + milliseconds(rules.dodge_time)
                self.cut_short("guard", fact.at)
        elif type(fact) is Threw:
            self.cut_short("carrying", fact.at)
            self.walk_on(fact.at, rules)

    def walk(self, at: int, points: Iterable[Point], rules: Rules) -> None:
        motion.walk(self.track, at, points, self.character.walk_speed, self.paces(rules, at))

    def walk_on(self, at: int, rules: Rules) -> None:
        """Keep to the same way after a change of pace."""
        self.walk(at, motion.waypoints_left(self.track, at)[: 2 * MOST_WAYPOINTS], rules)

    def _start_attack(self, at: int, angle: int, slot: Slot, ability: Ability) -> None:
        self.aim, self.slot, self.used_at = angle, slot, at
        if slot is Slot.ATTACK:
            self.attack_ready = at + milliseconds(ability.cooldown)
        elif slot is Slot.SKILL:
            self.skill_ready = at + milliseconds(ability.cooldown)
        else:
            self.charge = 0
        for name in self.effects:
            if EFFECTS[name].ends_on_attack:
                self.cut_short(name, at)

    def _use(self, fact: Used, ability: Ability, rules: Rules) -> None:
        at = fact.at
        self._start_attack(at, fact.angle, fact.slot, ability)
        self.busy_until = at + milliseconds(ability.commitment + ability.recovery)
        if not ((movement := ability.movement) and len(fact.landing) == 2):
            self.walk_on(at, rules)
            return
        release, duration = at + milliseconds(ability.wind_up), milliseconds(movement.time)
        motion.burst(self.track, at, release - at, (fact.x / STEPS, fact.y / STEPS), Gait.BRACED)
        gait = Gait.LEAP if movement.leap else Gait.CHARGE
        motion.burst(self.track, release, duration, waypoints(fact.landing)[0], gait)
        if movement.leap:
            self.effects["dodge"] = release, release + duration

    def describe_entry(self, rules: Rules) -> Entered | Summoned:
        if self.npc:
            return Summoned(
                0, self.id, rules.place_in_cast(self.character), self.character.health, self.boons, 0, 0
            )
        return Entered(0, self.id, self.name, self.look, self.colour, self.bot)

    def describe_stats(self, at: int) -> StatsSet:
        return StatsSet(at, self.id, self.team, self.kills, self.deaths, self.streak, self.score, self.orders)

    def set_stats(self, fact: StatsSet) -> None:
        self.team, self.kills, self.deaths = fact.team, fact.kills, fact.deaths
        self.streak, self.score, self.orders = fact.streak, fact.score, fact.orders
        self.__post_init__()

    def describe_body(self, at: int, rules: Rules) -> BodySet:
        since = motion.leg_at(self.track, at - _SHOWN_PAST).start
        track = tuple(
            TrackLeg(
                leg.start,
                leg.end - leg.start,
                to_path([(leg.x0, leg.y0), (leg.x1, leg.y1)]),
                leg.gait,
                leg.at_waypoint,
            )
            for leg in self.track
            if leg.start >= since
        )
        timers = tuple(getattr(self, name) for name in TIMERS)
        effects = tuple(EffectSpan(name, *span) for name, span in self.effects.items())
        rest = rules.place_in_cast(self.character), self.slot, self.guard_angle, self.charge, self.percent
        return BodySet(at, self.id, self.hp, self.aim, self.ping, timers, effects, track, *rest)

    def become(self, index: int, rules: Rules) -> None:
        if self.npc:  # it is what it was summoned as
            return
        character = blessed(rules.playable[index % len(rules.playable)], self.boons)
        if character.name != self.character.name:
            self.charge = 0
        self.character = character
        if rules.has_characters:
            self.look = BUILT_IN.index(character.look)

    def set_boons(self, boons: Boons, rules: Rules) -> None:
        """Its wounds stay as deep as they were."""
        wounds, self.boons = self.wounds, boons
        self.become(rules.place_in_cast(self.character), rules)
        self.hp = self.hp and max(self.character.health - wounds, 1)
        self.gain_charge(0)

    def set_body(self, fact: BodySet, rules: Rules) -> None:
        self.become(fact.character, rules)
        self.slot, self.guard_angle, self.charge = fact.slot, fact.guard_angle, fact.charge
        self.hp, self.percent, self.aim, self.ping = fact.hp, fact.percent, fact.aim, fact.ping
        for name, instant in zip(TIMERS, fact.timers, strict=True):
            setattr(self, name, instant)
        self.effects = {span.name: (span.start, span.end) for span in fact.effects if span.name in EFFECTS}
        self.track = [
            Leg(leg.start, leg.start + leg.duration, *start, *end, leg.gait, leg.at_waypoint)
            for leg in fact.track
            for start, end in [waypoints(leg.ends)]
        ]


_fields_of = operator.attrgetter(*Fighter.__match_args__)
