"""The course of matches: who takes part, the phases, pickups, the ring, and who wins."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from game.common.text import distinct
from game.sim import facts, motion
from game.sim.arena import PickupKind
from game.sim.catalogue import Stage
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.referee import Referee
from game.sim.rules import Goal
from game.sim.spawns import choose_spawn
from game.sim.units import HIGHEST_ID, NOBODY, milliseconds, to_steps
from game.sim.world import body_of

PICKUP_REACH = 0.85
RING_INTERVAL = 500  # ms between hurts outside the ring
ROUND_PAUSE = 2500  # ms between a round's end and the next countdown
LATE_ENTRY = 5000  # ms into a one-life round during which a newcomer gets a life, if nobody is hurt yet
COMBAT_TIME = 10_000  # ms after a hit during which leaving is the attacker's knock-out
UNEVEN_TIME = 4000  # ms that one team may be two players ahead before someone is moved


class Match(Referee):
    """Plays `stages` one after another, for ever. With `running`, the first skips its countdown."""

    def __init__(self, stages: Iterable[Stage], seed: int | None, running: bool = False) -> None:
        super().__init__()
        self.dice = random.Random(seed)
        # Those who may come back, as they were on leaving. One without a track has missed a round's start.
        self.absent: dict[int, Fighter] = {}
        self._stages = iter(stages)
        self._last_id = NOBODY
        self._deadline = 0
        self._phase_number = 0
        self._anyone_hurt = False  # in this round
        self._last_hits: dict[int, facts.Hurt] = {}  # by the victim's id
        self._next_pickups: dict[int, tuple[int, int]] = {}  # when each fighter reaches one, and which
        self._on_team_since: dict[int, int] = {}  # tickets, by the fighter's id
        self._balance_due = False
        self._next_match(running)

    def record(self, fact: facts.Fact) -> None:
        super().record(fact)
        if type(fact) is facts.Hurt and fact.by:
            self._last_hits[fact.id], self._anyone_hurt = fact, True
        if self.world.pickups_back and (fighter := self.world.fighters.get(getattr(fact, "id", NOBODY))):
            self._look_ahead(fighter)

    def enter(
        self, name: str, look: int = 0, colour: int = 0, bot: bool = False, like: Fighter | None = None
    ) -> Fighter:
        """With `like`, the newcomer takes up that absent fighter's team and wounds, but not its score."""
        everyone = self.world.fighters | self.absent
        self._last_id = self._last_id % HIGHEST_ID + 1
        while self._last_id in everyone:
            self._last_id = self._last_id % HIGHEST_ID + 1
        self._on_team_since[self._last_id] = next(self._tickets)
        who: dict[str, Any] = {"id": self._last_id, "name": name, "look": look, "colour": colour, "bot": bot}
        if like:
            return self._admit(replace(like, kills=0, deaths=0, streak=0, wins=0, orders=0, **who))
        return self._admit(Fighter(track=[], **who))

    def leave(self, fighter: Fighter, may_return: bool = False, silent_for: int = 0) -> None:
        """Orders still waiting are dropped, but count as answered. `silent_for` is the ms of a time-out."""
        world, now = self.world, self.now
        body = fighter.copy()
        hit = self._last_hits.pop(fighter.id, None)
        attacker = world.fighters.get(hit.by) if hit and hit.at >= now - silent_for - COMBAT_TIME else None
        fled = attacker and attacker.side != fighter.side and world.phase is Phase.FIGHT and not fighter.bot
        if fighter.hp:
            self.record(facts.Hurt(now, fighter.id, attacker.id if attacker and fled else NOBODY, 0))
            self._judge()
        self.record(facts.Left(now, fighter.id))
        fighter.orders += len(self._orders.pop(fighter))
        if body.hp and not fled and world.rules.goal is not Goal.SURVIVAL:
            fighter.hp, fighter.died_at = body.hp, body.died_at
            if world.rules.goal is not Goal.ENDLESS:  # the book counts leaving as a death
                fighter.deaths, fighter.streak = body.deaths, body.streak
        if may_return:
            self.absent[fighter.id] = fighter
        self._watch_teams()

    def come_back(self, fighter: Fighter) -> Fighter:
        return self._admit(self.absent.pop(fighter.id))

    def restart_orders(self, fighter: Fighter) -> None:
        """A new client has taken the fighter over, and counts its orders from 0."""
        self._orders[fighter].clear()
        self._rank(replace(fighter, orders=0))

    def spawn(self, fighter: Fighter) -> None:
        self._change_team(fighter, self._team_for(fighter))
        self._place(fighter)

    def knocked_out(self, fighter: Fighter) -> None:
        self._plan_respawn(fighter, self.spawn)
        self._judge()

    def _admit(self, record: Fighter) -> Fighter:
        world = self.world
        name = distinct(record.name, (fighter.name for fighter in world.fighters.values()))
        self.record(facts.Entered(self.now, record.id, name, record.look, record.colour, record.bot))
        fighter = world.fighters[record.id]
        self._orders[fighter] = []
        self._rank(record)
        if not (record.team and world.rules.teams):
            self._change_team(fighter, self._team_for(fighter))
        if world.rules.goal is Goal.SURVIVAL:
            self._admit_to_round(fighter)
        elif record.track and record.hp:
            self._place(fighter)
            self.record(body_of(replace(record, id=fighter.id, spawned_at=self.now), self.now))
        elif record.track and self.now < record.died_at + milliseconds(world.rules.respawn_time):
            self.record(body_of(replace(record, id=fighter.id), self.now))
            self._plan_respawn(fighter, self._place)
        else:
            self._place(fighter)
        self._watch_teams()
        return fighter

    def _admit_to_round(self, fighter: Fighter) -> None:
        world = self.world
        early = self.now < world.phase_since + LATE_ENTRY and not self._anyone_hurt
        if world.phase is Phase.COUNTDOWN or (world.phase is Phase.FIGHT and early):
            self._place(fighter)
        elif world.phase is Phase.FIGHT and len(self._sides_standing()) <= 1:
            self._end_round(NOBODY)  # there was no contest, so the newcomer need not wait for the ring

    def _place(self, fighter: Fighter) -> None:
        self._last_hits.pop(fighter.id, None)
        spot = choose_spawn(self.world, fighter, self.now, self.dice)
        self.record(facts.Spawned(self.now, fighter.id, *to_steps(*spot)))

    def _rank(self, f: Fighter) -> None:
        self.record(facts.Ranked(self.now, f.id, f.team, f.kills, f.deaths, f.streak, f.wins, f.orders))

    def _change_team(self, fighter: Fighter, team: int) -> None:
        if team != fighter.team:
            self._on_team_since[fighter.id] = next(self._tickets)
            self._rank(replace(fighter, team=team))

    def _team_for(self, fighter: Fighter) -> int:
        """The fighter's own team, unless the other is short of players."""
        world = self.world
        if not world.rules.teams:
            return 0
        sizes = Counter(other.team for other in world.fighters.values() if other is not fighter)
        if sizes[1] != sizes[2]:
            return 1 if sizes[1] < sizes[2] else 2
        return fighter.team or (1 if world.team_scores[0] <= world.team_scores[1] else 2)

    def _one_too_many(self) -> list[Fighter]:
        """The larger team, if it is two or more ahead."""
        teams = [[f for f in self.world.fighters.values() if f.team == team] for team in (1, 2)]
        smaller, larger = sorted(teams, key=len)
        return larger if self.world.rules.teams and len(larger) > len(smaller) + 1 else []

    def _watch_teams(self) -> None:
        if not self._balance_due and self._one_too_many():
            self._balance_due = True
            self.schedule(self.now + UNEVEN_TIME, self._balance_teams)

    def _balance_teams(self, _: None) -> None:
        """Moves bots first, then whoever came to the team last. They keep their wounds."""
        self._balance_due = False
        while larger := self._one_too_many():
            fighter = max(larger, key=lambda f: (f.bot, self._on_team_since[f.id]))
            self._change_team(fighter, 3 - fighter.team)
            if fighter.hp:
                body = fighter.copy()
                self._place(fighter)
                self.record(body_of(replace(body, track=fighter.track, spawned_at=self.now), self.now))
        self._judge()

    def _plan_respawn(self, fighter: Fighter, spawn: Callable[[Fighter], None]) -> None:
        rules, died_at = self.world.rules, fighter.died_at

        def respawn(_: None) -> None:
            still_down = fighter in self._orders and not fighter.hp and fighter.died_at == died_at
            if still_down and self.world.phase is Phase.FIGHT:
                spawn(fighter)

        if rules.automatic_respawn and rules.goal is not Goal.SURVIVAL:
            self.schedule(died_at + milliseconds(rules.respawn_time), respawn)

    def _look_ahead(self, fighter: Fighter) -> None:
        """Find when the fighter's track first touches a pickup, so that none is stepped over."""
        world = self.world
        contacts = []
        for spot, (x, y, kind) in enumerate(world.arena.pickups if fighter.hp else ()):
            if kind is not PickupKind.HEALTH or fighter.hp < world.rules.health:
                since = max(self.now, world.pickups_back[spot])
                if (at := motion.first_within(fighter.track, (x, y), PICKUP_REACH, since)) is not None:
                    contacts.append((at, spot))
        planned = self._next_pickups.pop(fighter.id, None)
        if contacts and world.phase is Phase.FIGHT:
            contact = self._next_pickups[fighter.id] = min(contacts)
            if contact != planned:
                self.schedule(contact[0], self._reach_pickup, (fighter, contact))

    def _reach_pickup(self, plan: tuple[Fighter, tuple[int, int]]) -> None:
        fighter, (at, spot) = plan
        world = self.world
        if self._next_pickups.get(fighter.id) == (at, spot) and fighter in self._orders:
            del self._next_pickups[fighter.id]
            if world.pickups_back[spot] <= at:
                self.record(facts.PickedUp(self.now, fighter.id, spot))
            else:
                self._look_ahead(fighter)

    def _close_ring(self, phase_number: int) -> None:
        world = self.world
        if phase_number != self._phase_number:
            return
        self.schedule(self.now + RING_INTERVAL, self._close_ring, phase_number)
        radius = world.ring_radius(self.now) or 0
        for fighter in world.fighters.values():
            if fighter.hp and math.hypot(*fighter.position(self.now)) >= radius:
                self._anyone_hurt = True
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

    def _end_phase(self, phase_number: int) -> None:
        world = self.world
        if phase_number != self._phase_number:
            return
        match world.phase:
            case Phase.COUNTDOWN:
                self._begin(Phase.FIGHT, self._deadline)
                self._judge()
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
            fighter.kills = fighter.deaths = fighter.streak = fighter.wins = 0
        endless = rules.goal is Goal.ENDLESS
        countdown = 0 if running or endless else rules.countdown
        self._deadline = 0 if endless else self.now + milliseconds(countdown + rules.time_limit)
        self._start_round(1, countdown)

    def _start_round(self, number: int, countdown: float) -> None:
        world = self.world
        self._anyone_hurt = False
        for fighter in self.absent.values():
            fighter.track = []
        if any(world.pickups_back):
            self.record(facts.Tallied(self.now, tuple(world.team_scores), (0,) * len(world.pickups_back)))
        if countdown:
            self._begin(Phase.COUNTDOWN, self.now + milliseconds(countdown), round=number)
        else:
            self._begin(Phase.FIGHT, self._deadline, round=number)
        fighters = list(world.fighters.values())
        self.dice.shuffle(fighters)  # so that nobody always has first choice of a spawn
        for fighter in fighters:
            self.spawn(fighter)

    def _begin(self, phase: Phase, until: int, winner: int = NOBODY, round: int = 0) -> None:
        world = self.world
        self.record(facts.PhaseChanged(self.now, phase, until, winner, round or world.round))
        self._phase_number += 1
        self._next_pickups.clear()
        if until:
            self.schedule(until, self._end_phase, self._phase_number)
        if phase is Phase.FIGHT and world.rules.goal is Goal.SURVIVAL:
            self.schedule(self.now + RING_INTERVAL, self._close_ring, self._phase_number)
        for fighter in world.fighters.values() if world.pickups_back else ():
            self._look_ahead(fighter)
