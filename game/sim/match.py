"""The course of matches: countdown, fight, the end of a round, results, and the next match.

Who scores and who wins is up to the mode (`modes`), and who takes part is up to the `Roster`.
"""

import math
import random
import weakref
from collections.abc import Callable, Iterable

from game.sim import facts
from game.sim.arena.tiles import Tile
from game.sim.catalogue import MatchSetup
from game.sim.combat.clearance import disturbs
from game.sim.combat.regeneration import regenerate
from game.sim.combat.walls import divert_walkers
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.pickups import PickupTracker
from game.sim.referee import Referee
from game.sim.roster import Roster
from game.sim.terrain.footing import Footing
from game.sim.terrain.props import props_near
from game.sim.terrain.vents import start_vents
from game.sim.units import NOBODY, RADIUS, STEPS, milliseconds

ROUND_PAUSE = 2500  # ms between a round's end and the next countdown
SUDDEN_DEATH_TIME = 60_000  # ms after which a tie is a draw after all
_HITS = frozenset(facts.Hit.__args__)


class Match(Referee):
    """Plays `setups` one after another. With `running`, the first skips its countdown.

    A party has no `setups`: it calls `load`, and then `open_lobby` or `start`.
    """

    def __init__(self, setups: Iterable[MatchSetup], seed: int | None, running: bool = False) -> None:
        super().__init__()
        self.dice = random.Random(seed)
        self.last_in_combat: dict[int, int] = {}  # by the fighter's id
        self.hits = 0  # so far; while it stays the same, so do the damage dealt and the knock-outs
        self.roster = Roster(weakref.proxy(self))
        self._pickups = PickupTracker(weakref.proxy(self))
        self._footing = Footing(weakref.proxy(self))
        self._setups = iter(setups)
        self._deadline = 0
        self._phase_number = 0
        self._next_match(running)

    def record(self, fact: facts.Fact) -> None:
        world = self.world
        world.apply(fact)
        self._facts.append(fact)
        if not (is_walk := type(fact) is facts.Walked):  # most are, and they need none of this
            self._take_note(fact)
        if not (fighter := world.fighters.get(getattr(fact, "id", NOBODY))):
            return
        if world.mode.follows_fighters:
            world.mode.follow(self, fighter, fact)
        if world.pickups_back:
            self._pickups.look_ahead(fighter, self.now)
        # No walk leads into a pit, or out of a flight toward one.
        if world.arena.has_terrain and (not is_walk or world.arena.launches):
            self._footing.look_ahead(fighter, self.now)
        if not is_walk and type(fact) is facts.KnockedBack and fact.into_wall and world.arena.has_loose_cover:
            self.schedule(fact.at + fact.duration, self._crash, (fact, fighter))

    def crumble(self, tiles: Iterable[Tile], mark: str) -> None:
        """Turn tiles into pits. Whoever stands on one falls."""
        self.record(facts.TilesChanged(self.now, mark, tuple(tiles)))
        divert_walkers(self)
        self._footing.start_afresh()

    def announce(self, what: str, by: int = NOBODY, number: int = 0) -> None:
        self.record(facts.Announced(self.now, what, by, number))

    def load(self, setup: MatchSetup, score_limit: int = 0, time_limit: int = 0) -> None:
        rules, arena = setup
        self.roster.dismiss_all()
        texts = rules.text, arena.text, rules.built_in_text
        self.record(facts.MatchStarted(self.now, *texts, score_limit, time_limit))
        self.impacts.tallies.clear()
        self.roster.start_match()

    def open_lobby(self) -> None:
        self._mend_arena()
        self._begin(Phase.LOBBY, 0, round=1)
        self.roster.start_round()

    def start(self, countdown: float) -> None:
        world = self.world
        self._deadline = (
            self.now + milliseconds(countdown + world.rules.time_limit) if world.mode.has_end else 0
        )
        self._start_round(1, countdown)

    def respawn(self, fighter: Fighter) -> None:
        self.roster.spawn(fighter)

    def choose(self, fighter: Fighter, character: str) -> None:
        self.roster.choose(fighter, character)

    def knocked_out(self, fighter: Fighter) -> None:
        self.roster.plan_respawn(fighter, self.roster.spawn)
        self.judge()

    def judge(self) -> None:
        if self.world.phase is Phase.FIGHT:
            self.world.mode.judge(self)

    def schedule_in_phase(self, at: int, action: Callable[["Match"], None]) -> None:
        """A timer that is dropped if the phase ends first."""
        self.schedule(at, self._run_in_phase, (self._phase_number, action))

    def end_round(self, winner: int) -> None:
        if self.world.mode.is_decided(self.world):
            self.end_match()
        else:
            self._begin(Phase.ROUND_OVER, self.now + ROUND_PAUSE, winner)

    def end_match(self) -> None:
        world = self.world
        until = self.now + milliseconds(world.rules.results_time)
        self.roster.dismiss_all()
        for id in world.fighters:
            tally = self.impacts.tallies[id].copy()
            feats = tuple(tally.pop(feat.key, 0) for feat in world.mode.feats)
            self.record(facts.Tallied(self.now, id, **tally, feats=feats))
        self._begin(Phase.RESULTS, until, world.mode.winner(world) or NOBODY)

    def _take_note(self, fact: facts.Fact) -> None:
        if disturbs(fact):
            self._collisions.look_afresh()
        if type(fact) is facts.Used:
            self.last_in_combat[fact.id] = fact.at
        elif type(fact) in _HITS and isinstance(fact, facts.Hit):  # the first test is far quicker
            self.hits += 1
            self.world.mode.observe(fact)
            self.last_in_combat[fact.id] = fact.at
            if fact.by:
                self.roster.last_hits[fact.id] = fact

    def _run_in_phase(self, timer: tuple[int, Callable[["Match"], None]]) -> None:
        phase_number, action = timer
        if phase_number == self._phase_number:
            action(self)

    def _end_phase(self) -> None:
        world = self.world
        match world.phase:
            case Phase.COUNTDOWN:
                self._begin(Phase.FIGHT, self._deadline)
                self.judge()
            case Phase.ROUND_OVER if self.now < self._deadline:
                self._start_round(world.round + 1, world.rules.countdown)
            case Phase.FIGHT | Phase.ROUND_OVER if self._is_tied():
                self._start_sudden_death()
            case Phase.FIGHT | Phase.ROUND_OVER:
                self.end_match()
            case Phase.RESULTS:
                self._next_match()

    def _is_tied(self) -> bool:
        """Under version 1 rule sets, and after sudden death, a tie is a draw."""
        world = self.world
        is_contested = len({fighter.side for fighter in world.fighters.values()}) > 1
        may_go_on = world.rules.has_characters and is_contested and not world.sudden_death
        return may_go_on and world.mode.winner(world) is None

    def _start_sudden_death(self) -> None:
        self._deadline = self.now + SUDDEN_DEATH_TIME
        self.record(facts.SuddenDeath(self.now, self._deadline))
        self.schedule_in_phase(self.world.phase_until, Match._end_phase)

    def _crash(self, thrown: tuple[facts.KnockedBack, Fighter]) -> None:
        """A fighter who is thrown into a prop strikes it."""
        fact, fighter = thrown
        if math.dist(here := fighter.position(self.now), (fact.x / STEPS, fact.y / STEPS)) < 0.1:
            struck = [tile for tile, _ in props_near(self.world.arena, here, RADIUS)]
            self.props.strike(struck, self.roster.last_attacker(fighter, fact.at))

    def _mend_arena(self) -> None:
        if changed := self.world.arena.changed:
            self.record(facts.TilesChanged(self.now, "", tuple(changed)))

    def _next_match(self, running: bool = False) -> None:
        if setup := next(self._setups, None):
            self.load(setup)
            self.start(self.world.rules.countdown if self.world.mode.has_end and not running else 0)

    def _start_round(self, number: int, countdown: float) -> None:
        self._mend_arena()
        if any(self.world.pickups_back):
            self.record(facts.PickupsSet(self.now, (0,) * len(self.world.pickups_back)))
        if countdown:
            self._begin(Phase.COUNTDOWN, self.now + milliseconds(countdown), round=number)
        else:
            self._begin(Phase.FIGHT, self._deadline, round=number)
        self.roster.start_round()

    def _begin(self, phase: Phase, until: int, winner: int = NOBODY, round: int = 0) -> None:
        self.record(facts.PhaseChanged(self.now, phase, until, winner, round or self.world.round))
        self._phase_number += 1
        if until:
            self.schedule_in_phase(until, Match._end_phase)
        if phase is Phase.FIGHT:
            self.world.mode.start_fight(self)
            start_vents(self)
            if self.world.rules.regeneration:
                regenerate(self)
        self._pickups.start_afresh()
        self._footing.start_afresh()
