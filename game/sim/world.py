"""The state of a match. Only facts change it, and it decides nothing by itself."""

from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from game.common.text import NAME_LIMIT, clean
from game.sim import facts, motion
from game.sim.arena.file import parse_arena
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import FLOOR, KEG, PITS, Tile
from game.sim.combat import guard
from game.sim.combat.characters import Movement
from game.sim.combat.effects import EFFECTS
from game.sim.combat.hazards import LINGER, MOST_HAZARDS, Hazard, launch, restore
from game.sim.facts import Fact, Phase
from game.sim.fighter import TIMERS, Fighter
from game.sim.modes import MODES
from game.sim.motion import Gait
from game.sim.rules_file import parse_rules
from game.sim.units import NOBODY, STEPS, milliseconds, waypoints

STEADY_TIME = 1500  # ms after a stun in which no other takes hold
_PARRY_CHARGE = 55
_HAZARD_HISTORY = 1000  # ms for which a hazard that is over is kept, for clients that draw the past
_ARENA_HISTORY = 32  # changes that a rewind can look back over
_ANSWERS = frozenset(facts.Answer.__args__)
_ABOUT_FIGHTERS = frozenset(facts.FighterFact.__args__)


class World:
    def __init__(self) -> None:
        self.rules = parse_rules("")
        self.mode = MODES[self.rules.goal]()
        self.arena = Arena("", "field", ("S" * 8,) * 8)  # a stand-in until the first match
        self.fuses: dict[Tile, int] = {}  # when each lit keg explodes
        self.started_at = 0
        self.fighters: dict[int, Fighter] = {}
        self.phase = Phase.FIGHT
        self.phase_since = 0
        self.phase_until = 0
        self.winner = NOBODY
        self.round = 1
        self.sudden_death = False
        self.pickups_back: list[int] = []  # when each of the arena's pickups is there again
        self.hazards: dict[int, Hazard] = {}
        self.last_hazard: Hazard | None = None  # the newest, by which a watcher sees that some have come
        self._past_arenas: deque[tuple[int, Arena]] = deque(maxlen=_ARENA_HISTORY)  # each until when
        self._pruned_at = 0
        self._limits = 0, 0

    @classmethod
    def from_facts(cls, description: Iterable[Fact]) -> "World":
        world = cls()
        for fact in description:
            world.apply(fact)
        return world

    def apply(self, fact: Fact) -> None:
        """Facts about unknown fighters or pickups are ignored. A bad `MatchStarted` raises FileError."""
        if (kind := type(fact)) in _ABOUT_FIGHTERS:  # nearly all are, so they skip the slower match below
            if not (fighter := self.fighters.get(fact.id)):  # type: ignore[union-attr]
                return
            if kind in _ANSWERS:
                if type(fact) is facts.Used:
                    self._add_hazards(launch(fighter, fact, self.arena, self.rules), fact.at)
                fighter.act(fact, self.rules)  # type: ignore[arg-type]
            else:
                self.apply_to(fighter, fact)  # type: ignore[arg-type]
            return
        match fact:
            case facts.Entered(at, id, name, look, colour, bot):
                name, track = clean(name, NAME_LIMIT) or "?", [motion.standing(at, 0, 0)]
                character = self.rules.playable[self.rules.index_of("", look)]
                self.fighters[id] = Fighter(id, name, look, colour, bot, track, character)
            case facts.Summoned():
                self.fighters[fact.id] = Fighter.summoned(fact, self.rules)
            case facts.MatchStarted():
                self._start_match(fact)
            case facts.PhaseChanged():
                self._change_phase(fact)
            case facts.PickupsSet(_, back):
                if len(back) == len(self.pickups_back):
                    self.pickups_back = list(back)
            case facts.ModeSet():
                self.mode.restore(fact)
            case facts.HazardEnded(at, id):
                if hazard := self.hazards.get(id):
                    hazard.end = min(hazard.end, at)
            case facts.HazardSet():
                if (owner := self.fighters.get(fact.owner)) and (hazard := restore(fact, owner, self.rules)):
                    self._add_hazards([hazard], fact.at)
            case facts.WallsSet():
                self._change_arena(fact.at, self.arena.with_walls(fact.tiles))
            case facts.TilesChanged():
                self._change_tiles(fact)
            case facts.KegLit(_, tile, until):
                if self.arena.has_tile(tile) and self.arena.mark(tile) == KEG:
                    self.fuses[tile] = until
            case facts.SuddenDeath(_, until):
                self.sudden_death = True
                self.phase_until = until if self.phase is Phase.FIGHT else self.phase_until

    @property
    def contestants(self) -> list[Fighter]:
        """People and bots: every fighter but the enemies of a cooperative mode."""
        return [fighter for fighter in self.fighters.values() if not fighter.npc]

    def arena_at(self, time: float) -> Arena:
        """As it was a moment ago, for a rewind."""
        return next((arena for until, arena in self._past_arenas if time < until), self.arena)

    def describe(self, at: int) -> list[Fact]:
        """The facts of a keyframe: they turn a new world into this one."""
        described: list[Fact] = [
            facts.MatchStarted(
                self.started_at, self.rules.text, self.arena.text, self.rules.built_in_text, *self._limits
            ),
            facts.PhaseChanged(self.phase_since, self.phase, self.phase_until, self.winner, self.round),
            facts.PickupsSet(at, tuple(self.pickups_back)),
            self.mode.describe(at),
        ]
        for f in self.fighters.values():
            described += [f.describe_entry(self.rules), f.describe_stats(0)]
            described += [facts.BoonsSet(0, f.id, f.boons)] if f.boons and not f.npc else []
            described.append(f.describe_body(at, self.rules))
            described += [f.tally] if f.tally else []
        if self.sudden_death:
            described.append(facts.SuddenDeath(at, self.phase_until))
        changed = self.arena.changed
        for mark in sorted(set(changed.values())):
            described.append(facts.TilesChanged(at, mark, tuple(t for t in changed if changed[t] == mark)))
        described += [facts.KegLit(at, tile, until) for tile, until in self.fuses.items()]
        if self.arena.raised:
            described.append(facts.WallsSet(at, tuple(sorted(self.arena.raised))))
        live = (h for h in self.hazards.values() if h.end >= at - LINGER and h.owner in self.fighters)
        return described + [hazard.describe(at) for hazard in live]

    def _start_match(self, fact: facts.MatchStarted) -> None:
        self.rules, self.arena = parse_rules(fact.rules, built_in=fact.characters), parse_arena(fact.arena)
        self.arena = self.arena if self.rules.has_characters else self.arena.inert
        self.fuses, self.sudden_death = {}, False
        self._past_arenas.clear()
        score, time = self._limits = fact.score_limit, fact.time_limit
        if score or time:
            rules = self.rules
            self.rules = replace(
                rules, score_limit=score or rules.score_limit, time_limit=time or rules.time_limit
            )
        self.mode = MODES[self.rules.goal]()
        self.started_at, self.hazards = fact.at, {}
        self.pickups_back = [0] * len(self.arena.pickups) if self.rules.pickups else []
        for fighter in self.fighters.values():
            fighter.hp = fighter.kills = fighter.deaths = fighter.streak = fighter.score = fighter.charge = 0
            fighter.boons, fighter.tally = (), None
            fighter.character = self.rules.playable[self.rules.index_of("", fighter.look)]

    def _change_phase(self, fact: facts.PhaseChanged) -> None:
        self.phase, self.phase_since, self.phase_until = fact.phase, fact.at, fact.until
        self.winner, self.round = fact.winner, fact.round
        if fact.phase is not Phase.FIGHT:
            self.arena, self.fuses = self.arena.with_walls(()), {}
            for hazard in self.hazards.values():
                hazard.end = min(hazard.end, fact.at - 1)
            for fighter in self.fighters.values():
                fighter.walk(fact.at, (), self.rules)

    def _change_tiles(self, fact: facts.TilesChanged) -> None:
        base = self.arena.base
        if fact.mark in ("", FLOOR, *PITS):  # so that no server can add what the file's limits forbid
            marks = {tile: fact.mark or base.mark(tile) for tile in fact.tiles if base.has_tile(tile)}
            self._change_arena(fact.at, self.arena.with_tiles(marks))
            self.fuses = {tile: until for tile, until in self.fuses.items() if tile not in marks}

    def _change_arena(self, at: int, arena: Arena) -> None:
        self._past_arenas.append((at, self.arena))
        self.arena = arena

    def apply_to(self, fighter: Fighter, fact: facts.FighterFact) -> None:
        match fact:
            case facts.Hurt() | facts.KnockedOut() if fighter.hp:
                self._hurt(fighter, fact)
            case facts.Absorbed():
                fighter.effects.pop(fact.effect, None)
            case facts.Blocked(at, _, _, damage):
                fighter.guard_full_at = max(fighter.guard_full_at, at) + guard.wear(damage, self.rules)
            case facts.Parried():
                fighter.gain_charge(_PARRY_CHARGE)
            case facts.Healed() if fighter.hp:
                fighter.hp, fighter.percent = fact.hp, fact.percent
            case facts.Affected() if fact.effect in EFFECTS:
                self._affect(fighter, fact)
            case facts.KnockedBack(at, _, x, y, path, duration):
                motion.burst(fighter.track, at, duration, (x / STEPS, y / STEPS), Gait.KNOCKED)
                self.mode.follow_knock_back(self, fighter, fact)
                fighter.walk(at, waypoints(path), self.rules)
            case facts.Sprung(at, _, x, y):
                motion.burst(fighter.track, at, facts.SPRING_TIME, (x / STEPS, y / STEPS), Gait.LEAP)
                fighter.effects["dodge"] = at, at + facts.SPRING_TIME
            case facts.Diverted(at, _, path):
                fighter.walk(at, waypoints(path), self.rules)
            case facts.Spawned(at, _, x, y, character):
                fighter.become(character, self.rules)
                for timer in TIMERS:
                    setattr(fighter, timer, 0)
                fighter.hp, fighter.percent, fighter.spawned_at = fighter.character.health, 0, at
                # From instant 0, because an attack may be rewound to before the spawn.
                fighter.effects = {"protection": (0, at + milliseconds(self.rules.protection))}
                fighter.track = [motion.standing(at, x / STEPS, y / STEPS)]
            case facts.PickedUp(at, _, spot) if spot < len(self.pickups_back):
                self.pickups_back[spot] = at + milliseconds(self.rules.pickup_respawn)
                self._give_effect(fighter, self.arena.pickups[spot].kind, at)
            case facts.Restyled():
                fighter.name, fighter.colour = clean(fact.name, NAME_LIMIT) or "?", fact.colour
            case facts.Left():
                del self.fighters[fighter.id]
                self._cancel_hazards(fighter, fact.at, all_of_them=True)
            case facts.Tallied():
                fighter.tally = fact
            case facts.BoonsSet():
                fighter.set_boons(fact.boons, self.rules)
            case facts.StatsSet():
                fighter.set_stats(fact)
            case facts.PingMeasured():
                fighter.ping = fact.ping
            case facts.BodySet():
                fighter.set_body(fact, self.rules)

    def _give_effect(self, fighter: Fighter, name: str, at: int) -> None:
        rules, effect = self.rules, EFFECTS[name]
        if effect.heal:
            fighter.hp, fighter.percent = fighter.mended(round(effect.heal.of(rules)))
        if effect.duration:
            start, end = fighter.effects.get(name, (0, 0))
            start = start if end > at else at + effect.delay  # one that is in force is only extended
            fighter.effects[name] = start, at + effect.delay + milliseconds(effect.duration.of(rules))
        if effect.speed:
            fighter.walk_on(at, rules)

    def _hurt(self, fighter: Fighter, fact: facts.Hurt | facts.KnockedOut) -> None:
        attacker, wounds = self.fighters.get(fact.by), fighter.wounds
        if type(fact) is facts.Hurt:
            fighter.hp, fighter.percent = fact.hp, fact.percent
        else:
            fighter.hp = 0
        is_earned = fighter.hp or self.mode.has_health  # or a fall would count as a whole life's damage
        if attacker and is_earned and (lost := fighter.wounds - wounds) > 0:
            fighter.gain_charge(lost // 2)
            attacker.gain_charge(0 if fact.cause is facts.Cause.SPECIAL else self.mode.charge_for(lost))
        if not fighter.hp:
            motion.halt(fighter.track, fact.at)
            fighter.died_at, fighter.busy_until = fact.at, 0
            self._cancel_hazards(fighter, fact.at)
            self.mode.count_knock_out(fighter, attacker)

    def _affect(self, fighter: Fighter, fact: facts.Affected) -> None:
        at = fact.at
        if not fact.until:
            fighter.cut_short(fact.effect, at)
            fighter.walk_on(at, self.rules)
            return
        start = at + EFFECTS[fact.effect].delay
        fighter.effects[fact.effect] = start, max(fact.until, fighter.ends(fact.effect))
        if EFFECTS[fact.effect].disabling:
            fighter.effects["steady"], fighter.busy_until = (at, fact.until + STEADY_TIME), 0
            fighter.cut_short("guard", at)
            self._cancel_hazards(fighter, at)
            if motion.leg_at(fighter.track, at).gait in (Gait.BRACED, Gait.CHARGE):
                motion.halt(fighter.track, at)
                fighter.cut_short("dodge", at)
        fighter.walk_on(at, self.rules)

    def _add_hazards(self, hazards: list[Hazard], at: int) -> None:
        if at > self._pruned_at + _HAZARD_HISTORY // 4:
            self._pruned_at = at
            self.hazards = {id: old for id, old in self.hazards.items() if old.end > at - _HAZARD_HISTORY}
        if len(self.hazards) < MOST_HAZARDS:
            for hazard in hazards:
                self.hazards[hazard.id] = self.last_hazard = hazard

    def _cancel_hazards(self, fighter: Fighter, at: int, all_of_them: bool = False) -> None:
        """An interrupted fighter loses what has not left its hands, and its charge stops."""
        for hazard in self.hazards.values():
            if hazard.owner == fighter.id and (
                all_of_them or at < hazard.released or type(hazard.part) is Movement
            ):
                hazard.end = min(hazard.end, at - 1)
