"""The state of a match, changed only by facts."""

import math
from collections.abc import Iterable

from game.common.text import NAME_LIMIT, clean
from game.sim import facts, motion
from game.sim.arena import Arena, PickupKind
from game.sim.arena_file import parse_arena
from game.sim.facts import Fact, Phase
from game.sim.fighter import TIMERS, Fighter, waypoints
from game.sim.motion import Gait, Leg
from game.sim.rules import Goal, Rules, parse_rules
from game.sim.units import MOST_WAYPOINTS, NOBODY, STEPS, milliseconds, to_path

KNOCK_TIME = 160  # ms
# Haste starts this long after it is picked up, so that its owner hears of it in time to predict it.
HASTE_DELAY = 350
_SHOWN_PAST = 300  # ms of each track that a description includes, for clients that draw the past
_ANSWERS = frozenset(facts.Answer.__args__)


class World:
    def __init__(self) -> None:
        self.rules = Rules()
        self.arena = Arena("", "field", ("S" * 8,) * 8)  # a stand-in until the first `Staged`
        self.staged_at = 0
        self.fighters: dict[int, Fighter] = {}
        self.phase = Phase.FIGHT
        self.phase_since = 0
        self.phase_until = 0
        self.winner = NOBODY
        self.round = 1
        self.team_scores = [0, 0]
        self.pickups_back: list[int] = []  # when each of the arena's pickups is there again

    @classmethod
    def from_facts(cls, description: Iterable[Fact]) -> "World":
        world = cls()
        for fact in description:
            world.apply(fact)
        return world

    def score(self, fighter: Fighter) -> int:
        return fighter.wins if self.rules.goal is Goal.SURVIVAL else fighter.kills

    def ring_radius(self, time: float) -> float | None:
        """The ring closes on (0, 0) from the arena's corners."""
        if self.rules.goal is not Goal.SURVIVAL or self.phase is not Phase.FIGHT:
            return None
        closed = ((time - self.phase_since) / 1000 - self.rules.ring_delay) / self.rules.ring_time
        return math.hypot(self.arena.half_width, self.arena.half_height) * min(max(1 - closed, 0), 1)

    def apply(self, fact: Fact) -> None:
        """Facts about unknown fighters or pickups are ignored. A bad `Staged` raises FileError."""
        if type(fact) in _ANSWERS:  # nearly all facts are, so they skip the slower match below
            if fighter := self.fighters.get(fact.id):  # type: ignore[union-attr]
                fighter.act(fact, self.rules)  # type: ignore[arg-type]
            return
        match fact:
            case facts.Entered(at, id, name, look, colour, bot):
                track = [motion.standing(at, 0, 0)]
                self.fighters[id] = Fighter(id, clean(name, NAME_LIMIT) or "?", look, colour, bot, track)
            case facts.Staged():
                self._stage(fact)
            case facts.PhaseChanged():
                self._change_phase(fact)
            case facts.Tallied(_, team_scores, pickups_back):
                self.team_scores = list(team_scores)
                if len(pickups_back) == len(self.pickups_back):
                    self.pickups_back = list(pickups_back)
            case _ if fighter := self.fighters.get(fact.id):
                self._befall(fighter, fact)

    def describe(self, at: int) -> list[Fact]:
        """Facts that turn a new world into this one."""
        described: list[Fact] = [
            facts.Staged(self.staged_at, self.rules.text, self.arena.text),
            facts.PhaseChanged(self.phase_since, self.phase, self.phase_until, self.winner, self.round),
            facts.Tallied(at, tuple(self.team_scores), tuple(self.pickups_back)),
        ]
        for f in self.fighters.values():
            described += [
                facts.Entered(0, f.id, f.name, f.look, f.colour, f.bot),
                facts.Ranked(0, f.id, f.team, f.kills, f.deaths, f.streak, f.wins, f.orders),
                body_of(f, at),
            ]
        return described

    def _stage(self, fact: facts.Staged) -> None:
        self.rules, self.arena = parse_rules(fact.rules), parse_arena(fact.arena)
        self.staged_at = fact.at
        self.team_scores = [0, 0]
        self.pickups_back = [0] * len(self.arena.pickups) if self.rules.pickups else []
        for fighter in self.fighters.values():
            fighter.hp = fighter.kills = fighter.deaths = fighter.streak = fighter.wins = 0

    def _change_phase(self, fact: facts.PhaseChanged) -> None:
        self.phase, self.phase_since, self.phase_until = fact.phase, fact.at, fact.until
        self.winner, self.round = fact.winner, fact.round
        if fact.phase is Phase.COUNTDOWN:
            self.pickups_back = [0] * len(self.pickups_back)
        for fighter in self.fighters.values():
            if fact.phase is not Phase.FIGHT:
                fighter.walk(fact.at, (), self.rules)

    def _befall(self, fighter: Fighter, fact: facts.FighterFact) -> None:
        match fact:
            case facts.Hurt():
                self._hurt(fighter, fact)
            case facts.Knocked(at, _, x, y, path):
                motion.burst(fighter.track, at, KNOCK_TIME, (x / STEPS, y / STEPS), Gait.KNOCKED)
                fighter.walk(at, waypoints(path), self.rules)
            case facts.Spawned(at, _, x, y):
                for name in TIMERS:
                    setattr(fighter, name, 0)
                fighter.hp, fighter.spawned_at = self.rules.health, at
                fighter.protected_until = at + milliseconds(self.rules.protection)
                fighter.track = [motion.standing(at, x / STEPS, y / STEPS)]
            case facts.PickedUp(at, _, spot) if spot < len(self.pickups_back):
                self.pickups_back[spot] = at + milliseconds(self.rules.pickup_respawn)
                self._empower(fighter, self.arena.pickups[spot].kind, at)
            case facts.Left():
                del self.fighters[fighter.id]
            case facts.Ranked():
                fighter.team, fighter.kills, fighter.deaths = fact.team, fact.kills, fact.deaths
                fighter.streak, fighter.wins, fighter.orders = fact.streak, fact.wins, fact.orders
            case facts.Pinged():
                fighter.ping = fact.ping
            case facts.Restored():
                fighter.hp, fighter.aim, fighter.ping = fact.hp, fact.aim, fact.ping
                for name, instant in zip(TIMERS, fact.timers, strict=True):
                    setattr(fighter, name, instant)
                fighter.track = list(map(_leg, fact.track))

    def _hurt(self, fighter: Fighter, fact: facts.Hurt) -> None:
        if fact.hp == fighter.hp:
            fighter.shield_until = 0
            return
        fighter.hp = fact.hp
        if fact.hp:
            return
        motion.halt(fighter.track, fact.at)
        fighter.died_at = fact.at
        fighter.deaths += 1
        fighter.streak = 0
        if attacker := self.fighters.get(fact.by):
            attacker.kills += 1
            attacker.streak += 1
            if attacker.team and self.rules.goal is not Goal.SURVIVAL:
                self.team_scores[attacker.team - 1] += 1

    def _empower(self, fighter: Fighter, kind: PickupKind, at: int) -> None:
        rules = self.rules
        match kind:
            case PickupKind.HEALTH:
                fighter.hp = min(rules.health, fighter.hp + rules.heal)
            case PickupKind.SHIELD:
                fighter.shield_until = at + milliseconds(rules.shield_time)
            case PickupKind.PIERCE:
                fighter.pierce_until = at + milliseconds(rules.pierce_time)
            case PickupKind.HASTE:
                if fighter.haste_until <= at:
                    fighter.haste_from = at + HASTE_DELAY
                fighter.haste_until = at + HASTE_DELAY + milliseconds(rules.haste_time)
                # Each change of pace adds a waypoint, and a track must stay short enough to send.
                fighter.walk(at, motion.waypoints_left(fighter.track, at)[: 2 * MOST_WAYPOINTS], rules)


def body_of(f: Fighter, at: int) -> facts.Restored:
    since = motion.leg_at(f.track, at - _SHOWN_PAST).start
    track = tuple(
        facts.TrackLeg(
            leg.start, leg.end - leg.start, to_path([(leg.x0, leg.y0), (leg.x1, leg.y1)]), leg.gait
        )
        for leg in f.track
        if leg.start >= since
    )
    return facts.Restored(0, f.id, f.hp, f.aim, f.ping, tuple(getattr(f, name) for name in TIMERS), track)


def _leg(sent: facts.TrackLeg) -> Leg:
    start, end = waypoints(sent.ends)
    return Leg(sent.start, sent.start + sent.duration, *start, *end, sent.gait)
