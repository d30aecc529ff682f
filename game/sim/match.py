"""The course of matches: who takes part, the phases, pickups, the ring, and who wins."""

import math
import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from game.common.text import distinct
from game.sim import facts
from game.sim.arena import PickupKind
from game.sim.catalogue import Stage
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.referee import Referee
from game.sim.rules import Goal
from game.sim.spawns import choose_spawn
from game.sim.units import HIGHEST_ID, NOBODY, milliseconds, to_steps

PICKUP_REACH = 0.85
RING_INTERVAL = 500  # ms between hurts outside the ring
ROUND_PAUSE = 2500  # ms between a round's end and the next countdown
LATE_ENTRY = 5000  # ms into a one-life round during which a newcomer still gets a life


class Match(Referee):
    """Plays `stages` one after another, for ever. With `running`, the first skips its countdown."""

    def __init__(self, stages: Iterable[Stage], seed: int | None, running: bool = False) -> None:
        super().__init__()
        self.dice = random.Random(seed)
        self.absent: dict[int, Fighter] = {}  # those who may come back, with their names and scores
        self._stages = iter(stages)
        self._last_id = NOBODY
        self._next_ring_hurt = 0
        self._deadline = 0
        self._next_match(running)

    def enter(self, name: str, look: int = 0, colour: int = 0, bot: bool = False) -> Fighter:
        everyone = self.world.fighters | self.absent
        self._last_id = self._last_id % HIGHEST_ID + 1
        while self._last_id in everyone:
            self._last_id = self._last_id % HIGHEST_ID + 1
        name = distinct(name, (fighter.name for fighter in everyone.values()))
        return self._admit(Fighter(self._last_id, name, look, colour, bot, []))

    def leave(self, fighter: Fighter, may_return: bool = False) -> None:
        """Leaving counts as death. Orders still waiting are dropped, but count as answered."""
        if fighter.hp:
            self.record(facts.Hurt(self.now, fighter.id, NOBODY, 0))
            self._judge()
        self.record(facts.Left(self.now, fighter.id))
        fighter.orders += len(self._orders.pop(fighter))
        if may_return:
            self.absent[fighter.id] = fighter

    def come_back(self, fighter: Fighter) -> Fighter:
        return self._admit(self.absent.pop(fighter.id))

    def spawn(self, fighter: Fighter) -> None:
        team = self._team_for(fighter)
        if team != fighter.team:
            self._rank(replace(fighter, team=team))
        spot = choose_spawn(self.world, fighter, self.now, self.dice)
        self.record(facts.Spawned(self.now, fighter.id, *to_steps(*spot)))

    def knocked_out(self, fighter: Fighter) -> None:
        rules = self.world.rules
        if rules.automatic_respawn and rules.goal is not Goal.SURVIVAL:
            self.schedule(
                self.now + milliseconds(rules.respawn_time), self._respawn, (fighter, fighter.died_at)
            )
        self._judge()

    def tick(self) -> None:
        world = self.world
        if world.phase is Phase.FIGHT:
            if world.pickups_back:
                self._hand_out_pickups()
            if world.rules.goal is Goal.SURVIVAL and self.now >= self._next_ring_hurt:
                self._close_ring()
        # Looked at here, not kept on the agenda, so that a jump of the clock ends one phase and not many.
        if world.phase_until and self.now >= world.phase_until:
            self._end_phase()

    def _admit(self, record: Fighter) -> Fighter:
        self.record(facts.Entered(self.now, record.id, record.name, record.look, record.colour, record.bot))
        fighter = self.world.fighters[record.id]
        self._orders[fighter] = []
        self._rank(record)
        world = self.world
        early = self.now < world.phase_since + LATE_ENTRY and record.died_at <= world.phase_since
        has_life = world.phase is Phase.COUNTDOWN or (world.phase is Phase.FIGHT and early)
        if has_life or world.rules.goal is not Goal.SURVIVAL:
            self.spawn(fighter)
            return fighter
        self._rank(replace(fighter, team=self._team_for(fighter)))
        if world.phase is Phase.FIGHT and len(self._sides_standing()) <= 1:
            self._end_round(NOBODY)  # there was no contest, so the newcomer need not wait for the ring
        return fighter

    def _rank(self, f: Fighter) -> None:
        self.record(facts.Ranked(self.now, f.id, f.team, f.kills, f.deaths, f.streak, f.wins, f.orders))

    def _team_for(self, fighter: Fighter) -> int:
        """The fighter's own team, unless the other is short of players."""
        world = self.world
        if not world.rules.teams:
            return 0
        sizes = Counter(other.team for other in world.fighters.values() if other is not fighter)
        if sizes[1] != sizes[2]:
            return 1 if sizes[1] < sizes[2] else 2
        return fighter.team or (1 if world.team_scores[0] <= world.team_scores[1] else 2)

    def _respawn(self, death: tuple[Fighter, int]) -> None:
        fighter, died_at = death
        still_down = fighter in self._orders and not fighter.hp and fighter.died_at == died_at
        if still_down and self.world.phase is Phase.FIGHT:
            self.spawn(fighter)

    def _hand_out_pickups(self) -> None:
        world, now = self.world, self.now
        there = [(spot, p) for spot, p in enumerate(world.arena.pickups) if world.pickups_back[spot] <= now]
        for fighter in world.fighters.values() if there else ():
            if not fighter.hp:
                continue
            x, y = fighter.position(now)
            for spot, (pickup_x, pickup_y, kind) in there:
                if abs(pickup_x - x) < PICKUP_REACH and math.hypot(pickup_x - x, pickup_y - y) < PICKUP_REACH:
                    useless = kind is PickupKind.HEALTH and fighter.hp == world.rules.health
                    if not useless and world.pickups_back[spot] <= now:
                        self.record(facts.PickedUp(now, fighter.id, spot))

    def _close_ring(self) -> None:
        world = self.world
        self._next_ring_hurt = self.now + RING_INTERVAL
        radius = world.ring_radius(self.now) or 0
        for fighter in world.fighters.values():
            if fighter.hp and math.hypot(*fighter.position(self.now)) >= radius:
                self.record(
                    facts.Hurt(self.now, fighter.id, NOBODY, max(0, fighter.hp - world.rules.ring_damage))
                )
        self._judge()

    def _scores(self) -> dict[int, int]:
        world = self.world
        if world.rules.teams:
            return dict(enumerate(world.team_scores, 1))
        return {fighter.id: world.score(fighter) for fighter in world.fighters.values()}

    def _sides_standing(self) -> set[int]:
        return {fighter.side for fighter in self.world.fighters.values() if fighter.hp}

    def _judge(self) -> None:
        """End the round or the match if someone has won it."""
        world = self.world
        if world.phase is not Phase.FIGHT or world.rules.goal is Goal.ENDLESS:
            return
        if world.rules.goal is Goal.SURVIVAL:
            sides = {fighter.side for fighter in world.fighters.values()}
            standing = self._sides_standing()
            if len(standing) <= 1 and len(standing) < len(sides):
                self._end_round(standing.pop() if standing else NOBODY)
        elif max(self._scores().values(), default=0) >= world.rules.score_limit:
            self._end_match()

    def _end_round(self, winner: int) -> None:
        world = self.world
        for fighter in world.fighters.values():
            if fighter.side == winner:
                self._rank(replace(fighter, wins=fighter.wins + 1))
        if winner and world.rules.teams:
            scores = tuple(score + (team == winner) for team, score in enumerate(world.team_scores, 1))
            self.record(facts.Tallied(self.now, scores, tuple(world.pickups_back)))
        if max(self._scores().values(), default=0) >= world.rules.score_limit:
            self._end_match()
        else:
            self._begin(Phase.ROUND_OVER, self.now + ROUND_PAUSE, winner)

    def _end_match(self) -> None:
        scores = self._scores()
        best = max(scores.values(), default=0)
        leaders = [side for side, score in scores.items() if score == best]
        until = self.now + milliseconds(self.world.rules.results_time)
        self._begin(Phase.RESULTS, until, leaders[0] if len(leaders) == 1 else NOBODY)

    def _end_phase(self) -> None:
        world = self.world
        match world.phase:
            case Phase.COUNTDOWN:
                self._begin(Phase.FIGHT, self._deadline)
                self._judge()  # orders count from the countdown's last instant, which may be a tick ago
            case Phase.ROUND_OVER if self.now < self._deadline:
                self._start_round(world.round + 1, world.rules.countdown)
            case Phase.FIGHT | Phase.ROUND_OVER:
                self._end_match()
            case Phase.RESULTS:
                self._next_match()

    def _next_match(self, running: bool = False) -> None:
        rules, arena = next(self._stages)
        self.record(facts.Staged(self.now, rules.text, arena.text))
        for fighter in self.absent.values():
            fighter.kills = fighter.deaths = fighter.wins = 0
        endless = rules.goal is Goal.ENDLESS
        countdown = 0 if running or endless else rules.countdown
        self._deadline = 0 if endless else self.now + milliseconds(countdown + rules.time_limit)
        self._start_round(1, countdown)

    def _start_round(self, number: int, countdown: float) -> None:
        phase, until = (
            (Phase.COUNTDOWN, self.now + milliseconds(countdown))
            if countdown
            else (Phase.FIGHT, self._deadline)
        )
        self.record(facts.PhaseChanged(self.now, phase, until, NOBODY, number))
        fighters = list(self.world.fighters.values())
        self.dice.shuffle(fighters)  # so that nobody always has first choice of a spawn
        for fighter in fighters:
            self.spawn(fighter)

    def _begin(self, phase: Phase, until: int, winner: int = NOBODY) -> None:
        self.record(facts.PhaseChanged(self.now, phase, until, winner, self.world.round))
