"""The state of a match. Only facts change it, and it decides nothing by itself."""

from collections.abc import Iterable

from game.common.text import NAME_LIMIT, clean
from game.sim import facts, motion
from game.sim.arena.file import parse_arena
from game.sim.arena.grid import Arena
from game.sim.combat.effects import EFFECTS
from game.sim.facts import Fact, Phase
from game.sim.fighter import Fighter
from game.sim.modes import MODES
from game.sim.motion import Gait
from game.sim.rules_file import parse_rules
from game.sim.units import MOST_WAYPOINTS, NOBODY, STEPS, milliseconds, waypoints

KNOCK_TIME = 160  # ms
_ANSWERS = frozenset(facts.Answer.__args__)


class World:
    def __init__(self) -> None:
        self.rules = parse_rules("")
        self.mode = MODES[self.rules.goal]()
        self.arena = Arena("", "field", ("S" * 8,) * 8)  # a stand-in until the first match
        self.started_at = 0
        self.fighters: dict[int, Fighter] = {}
        self.phase = Phase.FIGHT
        self.phase_since = 0
        self.phase_until = 0
        self.winner = NOBODY
        self.round = 1
        self.pickups_back: list[int] = []  # when each of the arena's pickups is there again

    @classmethod
    def from_facts(cls, description: Iterable[Fact]) -> "World":
        world = cls()
        for fact in description:
            world.apply(fact)
        return world

    def apply(self, fact: Fact) -> None:
        """Facts about unknown fighters or pickups are ignored. A bad `MatchStarted` raises FileError."""
        if type(fact) in _ANSWERS:  # nearly all facts are, so they skip the slower match below
            if fighter := self.fighters.get(fact.id):  # type: ignore[union-attr]
                fighter.act(fact, self.rules)  # type: ignore[arg-type]
            return
        match fact:
            case facts.Entered(at, id, name, look, colour, bot):
                track = [motion.standing(at, 0, 0)]
                self.fighters[id] = Fighter(id, clean(name, NAME_LIMIT) or "?", look, colour, bot, track)
            case facts.MatchStarted():
                self._start_match(fact)
            case facts.PhaseChanged():
                self._change_phase(fact)
            case facts.PickupsSet(_, back):
                if len(back) == len(self.pickups_back):
                    self.pickups_back = list(back)
            case facts.ModeSet():
                self.mode.restore(fact)
            case _ if fighter := self.fighters.get(fact.id):
                self._apply_to(fighter, fact)

    def describe(self, at: int) -> list[Fact]:
        """The facts of a keyframe: they turn a new world into this one."""
        described: list[Fact] = [
            facts.MatchStarted(self.started_at, self.rules.text, self.arena.text),
            facts.PhaseChanged(self.phase_since, self.phase, self.phase_until, self.winner, self.round),
            facts.PickupsSet(at, tuple(self.pickups_back)),
            self.mode.describe(at),
        ]
        for f in self.fighters.values():
            entered = facts.Entered(0, f.id, f.name, f.look, f.colour, f.bot)
            described += [entered, f.describe_stats(0), f.describe_body(at)]
        return described

    def _start_match(self, fact: facts.MatchStarted) -> None:
        self.rules, self.arena = parse_rules(fact.rules), parse_arena(fact.arena)
        self.mode = MODES[self.rules.goal]()
        self.started_at = fact.at
        self.pickups_back = [0] * len(self.arena.pickups) if self.rules.pickups else []
        for fighter in self.fighters.values():
            fighter.hp = fighter.kills = fighter.deaths = fighter.streak = fighter.score = 0

    def _change_phase(self, fact: facts.PhaseChanged) -> None:
        self.phase, self.phase_since, self.phase_until = fact.phase, fact.at, fact.until
        self.winner, self.round = fact.winner, fact.round
        for fighter in self.fighters.values() if fact.phase is not Phase.FIGHT else ():
            fighter.walk(fact.at, (), self.rules)

    def _apply_to(self, fighter: Fighter, fact: facts.FighterFact) -> None:
        match fact:
            case facts.Hurt():
                fighter.hp = fact.hp
            case facts.KnockedOut(at, _, by) if fighter.hp:
                motion.halt(fighter.track, at)
                fighter.hp, fighter.died_at = 0, at
                self.mode.count_knock_out(fighter, self.fighters.get(by))
            case facts.Absorbed():
                fighter.effects.pop(fact.effect, None)
            case facts.KnockedBack(at, _, x, y, path):
                motion.burst(fighter.track, at, KNOCK_TIME, (x / STEPS, y / STEPS), Gait.KNOCKED)
                fighter.walk(at, waypoints(path), self.rules)
            case facts.Spawned(at, _, x, y):
                fighter.hp, fighter.spawned_at = self.rules.health, at
                fighter.died_at = fighter.attack_ready = fighter.dash_ready = 0
                # From instant 0, because an attack may be rewound to before the spawn.
                fighter.effects = {"protection": (0, at + milliseconds(self.rules.protection))}
                fighter.track = [motion.standing(at, x / STEPS, y / STEPS)]
            case facts.PickedUp(at, _, spot) if spot < len(self.pickups_back):
                self.pickups_back[spot] = at + milliseconds(self.rules.pickup_respawn)
                self._give_effect(fighter, self.arena.pickups[spot].kind, at)
            case facts.Left():
                del self.fighters[fighter.id]
            case facts.StatsSet():
                fighter.set_stats(fact)
            case facts.PingMeasured():
                fighter.ping = fact.ping
            case facts.BodySet():
                fighter.set_body(fact)

    def _give_effect(self, fighter: Fighter, name: str, at: int) -> None:
        rules, effect = self.rules, EFFECTS[name]
        if effect.heal:
            fighter.hp = min(rules.health, fighter.hp + round(effect.heal.of(rules)))
        if effect.duration:
            start, end = fighter.effects.get(name, (0, 0))
            start = start if end > at else at + effect.delay  # one that is in force is only extended
            fighter.effects[name] = start, at + effect.delay + milliseconds(effect.duration.of(rules))
        if effect.speed:
            # Each change of pace adds a waypoint, and a track must stay short enough to send.
            fighter.walk(at, motion.waypoints_left(fighter.track, at)[: 2 * MOST_WAYPOINTS], rules)
