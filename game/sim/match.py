"""The course of matches: countdown, fight, the end of a round, results, and the next match.

Who scores and who wins is up to the mode (`modes`), and who takes part is up to the `Roster`.
"""

import random
import weakref
from collections.abc import Callable, Iterable

from game.sim import facts
from game.sim.catalogue import MatchSetup
from game.sim.combat.regeneration import regenerate
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.pickups import PickupTracker
from game.sim.referee import Referee
from game.sim.roster import Roster
from game.sim.units import NOBODY, milliseconds

ROUND_PAUSE = 2500  # ms between a round's end and the next countdown


class Match(Referee):
    """Plays `setups` one after another. With `running`, the first skips its countdown.

    A party has no `setups`: it calls `load`, and then `open_lobby` or `start`.
    """

    def __init__(self, setups: Iterable[MatchSetup], seed: int | None, running: bool = False) -> None:
        super().__init__()
        self.dice = random.Random(seed)
        self.last_in_combat: dict[int, int] = {}  # by the fighter's id
        self.roster = Roster(weakref.proxy(self))
        self._pickups = PickupTracker(weakref.proxy(self))
        self._setups = iter(setups)
        self._deadline = 0
        self._phase_number = 0
        self._next_match(running)

    def record(self, fact: facts.Fact) -> None:
        world = self.world
        world.apply(fact)
        self._facts.append(fact)
        if type(fact) is not facts.Walked and isinstance(fact, facts.Hit):  # the first test is far quicker
            world.mode.observe(fact)
            self.last_in_combat[fact.id] = fact.at
            if fact.by:
                self.roster.last_hits[fact.id] = fact
        elif type(fact) is facts.Used:
            self.last_in_combat[fact.id] = fact.at
        if world.pickups_back and (fighter := world.fighters.get(getattr(fact, "id", NOBODY))):
            self._pickups.look_ahead(fighter)

    def load(self, setup: MatchSetup, score_limit: int = 0, time_limit: int = 0) -> None:
        rules, arena = setup
        texts = rules.text, arena.text, rules.built_in_text
        self.record(facts.MatchStarted(self.now, *texts, score_limit, time_limit))
        self.impacts.tallies.clear()
        self.roster.start_match()

    def open_lobby(self) -> None:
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
        for id in world.fighters:
            self.record(facts.Tallied(self.now, id, **self.impacts.tallies[id]))
        self._begin(Phase.RESULTS, until, world.mode.winner(world) or NOBODY)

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
            case Phase.FIGHT | Phase.ROUND_OVER:
                self.end_match()
            case Phase.RESULTS:
                self._next_match()

    def _next_match(self, running: bool = False) -> None:
        if setup := next(self._setups, None):
            self.load(setup)
            self.start(self.world.rules.countdown if self.world.mode.has_end and not running else 0)

    def _start_round(self, number: int, countdown: float) -> None:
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
            if self.world.rules.regeneration:
                regenerate(self)
        self._pickups.start_afresh()
