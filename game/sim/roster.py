"""Who is in a match: entering, leaving, coming back, spawning and keeping the teams even.

Leaving must gain nothing and cost nothing. Someone who leaves in mid-fight is knocked out by their attacker
(the cure for combat logging), and someone who comes back has the score, team and wounds that they left with.
"""

import itertools
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import replace
from typing import TYPE_CHECKING

from game.common.text import distinct
from game.sim import facts, motion
from game.sim.combat.boons import Boons
from game.sim.combat.characters import Enemy
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.rules_file import character_key
from game.sim.spawns import choose_spawn
from game.sim.units import HIGHEST_ID, NOBODY, PARTY, Point, milliseconds, to_steps

if TYPE_CHECKING:
    from game.sim.match import Match

COMBAT_TIME = 10_000  # ms after a hit during which leaving is the attacker's knock-out
UNEVEN_TIME = 4000  # ms that one team may be two players ahead before someone is moved


class Roster:
    def __init__(self, match: "Match") -> None:
        # Those who may come back, as they were on leaving. One without a track has missed a round's start.
        self.absent: dict[int, Fighter] = {}
        self.last_hits: dict[int, facts.Hit] = {}  # by the victim's id
        # In a party, people may choose their sides. The sides are evened with whoever has not.
        self.chosen_teams: dict[int, int] = {}  # by the fighter's id
        self.against_bots = False  # people are all on the first team, and bots on the second
        self._match = match
        self._world = match.world
        self._last_id = NOBODY
        self._tickets = itertools.count()
        self._on_team_since: dict[int, int] = {}  # tickets, by the fighter's id
        self._balance_due = False

    def enter(
        self,
        name: str,
        look: int = 0,
        colour: int = 0,
        bot: bool = False,
        like: Fighter | None = None,
        character: str = "",
    ) -> Fighter:
        """With `like`, the newcomer takes up that absent fighter's team and wounds, but not its score."""
        id = self._new_id()
        self._on_team_since[id] = next(self._tickets)
        past = like or Fighter(id, name, look, colour, bot, [], self._world.rules.playable[0])
        past = replace(past, id=id, name=name, look=look, colour=colour, bot=bot, choice=character)
        return self._admit(replace(past, kills=0, deaths=0, streak=0, score=0, orders=0))

    def summon(self, kind: Enemy, health: int, boons: Boons, spot: Point) -> Fighter:
        """Bring in an enemy of a cooperative mode."""
        match, id, character = self._match, self._new_id(), self._world.rules.place_in_cast(kind)
        match.record(facts.Summoned(match.now, id, character, health, boons, *to_steps(*spot)))
        return self._world.fighters[id]

    def dismiss(self, enemy: Fighter) -> None:
        self._match.record(facts.Left(self._match.now, enemy.id))
        self._match.drop_orders(enemy)
        self.last_hits.pop(enemy.id, None)

    def dismiss_all(self) -> None:
        for enemy in [fighter for fighter in self._world.fighters.values() if fighter.npc]:
            self.dismiss(enemy)

    def revive(self, fighter: Fighter, spot: Point, share: float) -> None:
        """With this share of its health."""
        self._place(fighter, spot)
        hp = max(round(fighter.character.health * share), 1)
        self._match.record(replace(fighter, hp=hp).describe_body(self._match.now, self._world.rules))

    def leave(self, fighter: Fighter, may_return: bool = False, silent_for: int = 0) -> None:
        """Orders still waiting are dropped, but count as answered. `silent_for` is the ms of a time-out."""
        match, world, body = self._match, self._world, fighter.copy()
        fled_from = self._fled_from(fighter, match.now - silent_for)
        if fighter.hp and not world.mode.cooperative:  # there, leaving cheats nobody
            match.record(facts.KnockedOut(match.now, fighter.id, fled_from))
            match.judge()
        match.record(facts.Left(match.now, fighter.id))
        fighter.orders += match.drop_orders(fighter)
        if body.hp and (world.mode.cooperative or (world.mode.respawns and not fled_from)):
            fighter.hp, fighter.died_at = body.hp, body.died_at
            fighter.track = [motion.standing(match.now, *motion.free_from(body.track, match.now)[1:])]
            if not world.mode.leaving_is_death:
                fighter.deaths, fighter.streak = body.deaths, body.streak
        if may_return:
            self.absent[fighter.id] = fighter
        self._watch_teams()

    def come_back(self, fighter: Fighter) -> Fighter:
        return self._admit(self.absent.pop(fighter.id))

    def hand_over(self, fighter: Fighter) -> None:
        """A new client has taken the fighter over, and counts its orders from 0."""
        self._match.drop_orders(fighter)
        self._match.record(replace(fighter, orders=0).describe_stats(self._match.now))

    def choose(self, fighter: Fighter, character: str) -> None:
        fighter.choice = character_key(character)
        if fighter.hp and self._world.phase in (Phase.COUNTDOWN, Phase.LOBBY):
            self._place(fighter, fighter.position(self._match.now))

    def start_match(self) -> None:
        for fighter in self.absent.values():
            fighter.kills = fighter.deaths = fighter.streak = fighter.score = 0
            fighter.boons = ()

    def start_round(self) -> None:
        for fighter in self.absent.values():
            fighter.track = []
        fighters = list(self._world.fighters.values())
        self._match.dice.shuffle(fighters)  # so that nobody always has first choice of a spawn
        waiting = set(self._world.fighters)
        for fighter in sorted(fighters, key=lambda fighter: not self._fixed_team(fighter)):
            self.spawn(fighter, waiting)
            waiting.remove(fighter.id)

    def spawn(self, fighter: Fighter, waiting: Container[int] = ()) -> None:
        """`waiting` has the ids of those who will spawn next, and so are in nobody's way."""
        self._change_team(fighter, self._team_for(fighter))
        self._place(fighter, waiting=waiting)

    def plan_respawn(self, fighter: Fighter, spawn: Callable[[Fighter], None]) -> None:
        world, died_at = self._world, fighter.died_at

        def respawn(_: object) -> None:
            if world.fighters.get(fighter.id) is fighter and not fighter.hp and fighter.died_at == died_at:
                spawn(fighter)

        if world.rules.automatic_respawn and world.mode.respawns and world.phase is Phase.FIGHT:
            self._match.schedule_in_phase(died_at + milliseconds(world.rules.respawn_time), respawn)

    def last_attacker(self, fighter: Fighter, since: int) -> int:
        """The id of the enemy who hit the fighter last, if that was lately and they are still here."""
        hit = self.last_hits.get(fighter.id)
        attacker = self._world.fighters.get(hit.by) if hit and hit.at >= since else None
        return attacker.id if attacker and attacker.side != fighter.side else NOBODY

    def _new_id(self) -> int:
        self._last_id = self._last_id % HIGHEST_ID + 1
        while self._last_id in self._world.fighters or self._last_id in self.absent:
            self._last_id = self._last_id % HIGHEST_ID + 1
        self._match.impacts.tallies.pop(self._last_id, None)
        return self._last_id

    def _fled_from(self, fighter: Fighter, at: int) -> int:
        """The id of the enemy whom leaving at `at` would cheat of a knock-out."""
        attacker = self.last_attacker(fighter, at - COMBAT_TIME)
        self.last_hits.pop(fighter.id, None)
        return NOBODY if fighter.bot or self._world.phase is not Phase.FIGHT else attacker

    def _admit(self, past: Fighter) -> Fighter:
        match, world, now = self._match, self._world, self._match.now
        name = distinct(past.name, (fighter.name for fighter in world.fighters.values()))
        match.record(facts.Entered(now, past.id, name, past.look, past.colour, past.bot))
        match.record(past.describe_stats(now))
        fighter = world.fighters[past.id]
        fighter.choice = past.choice
        if not (past.team and world.rules.teams):
            self._change_team(fighter, self._team_for(fighter))
        if past.boons:
            match.record(facts.BoonsSet(now, past.id, past.boons))
        if world.mode.cooperative and past.track and world.phase is Phase.FIGHT:
            match.record(replace(past, spawned_at=now).describe_body(now, world.rules))
        elif not world.mode.respawns:
            if world.phase is Phase.LOBBY or world.mode.gives_life(match):
                self._place(fighter)
        elif past.track and past.hp:
            self._place(fighter)
            match.record(replace(past, spawned_at=now).describe_body(now, self._world.rules))
        elif past.track and now < past.died_at + milliseconds(world.rules.respawn_time):
            match.record(past.describe_body(now, self._world.rules))
            self.plan_respawn(fighter, self._place)
        else:
            self._place(fighter)
        self._watch_teams()
        return fighter

    def _place(self, fighter: Fighter, spot: Point | None = None, waiting: Container[int] = ()) -> None:
        match, rules = self._match, self._world.rules
        self.last_hits.pop(fighter.id, None)
        spot = spot or choose_spawn(self._world, fighter, match.now, match.dice, waiting)
        character = rules.index_of(fighter.choice, fighter.look)
        match.record(facts.Spawned(match.now, fighter.id, *to_steps(*spot), character))

    def _change_team(self, fighter: Fighter, team: int) -> None:
        if team != fighter.team:
            self._on_team_since[fighter.id] = next(self._tickets)
            self._match.record(replace(fighter, team=team).describe_stats(self._match.now))

    def _team_for(self, fighter: Fighter) -> int:
        """The fighter's own team, unless the other is short of players."""
        world = self._world
        if not world.rules.teams:
            return PARTY if world.mode.cooperative else 0
        if team := self._fixed_team(fighter):
            return team
        sizes = Counter(other.team for other in world.fighters.values() if other is not fighter)
        if sizes[1] != sizes[2]:
            return 1 if sizes[1] < sizes[2] else 2
        first, second = world.mode.team_scores
        return fighter.team or (1 if first <= second else 2)

    def _fixed_team(self, fighter: Fighter) -> int:
        return 1 + fighter.bot if self.against_bots else self.chosen_teams.get(fighter.id, 0)

    def _oversized_team(self) -> list[Fighter]:
        """Those on the larger team who may be moved, if it is two or more ahead."""
        teams = [[f for f in self._world.fighters.values() if f.team == team] for team in (1, 2)]
        smaller, larger = sorted(teams, key=len)
        is_uneven = self._world.rules.teams and len(larger) > len(smaller) + 1
        return [fighter for fighter in larger if not self._fixed_team(fighter)] if is_uneven else []

    def _watch_teams(self) -> None:
        if not self._balance_due and self._oversized_team():
            self._balance_due = True
            self._match.schedule(self._match.now + UNEVEN_TIME, self._balance_teams)

    def _balance_teams(self, _: None) -> None:
        """Moves bots first, then whoever came to the team last. They keep their wounds."""
        self._balance_due, now = False, self._match.now
        while larger := self._oversized_team():
            fighter = max(larger, key=lambda f: (f.bot, self._on_team_since[f.id]))
            self._change_team(fighter, 3 - fighter.team)
            if fighter.hp:
                body = fighter.copy()
                self._place(fighter)
                self._match.record(
                    replace(body, track=fighter.track, spawned_at=now).describe_body(now, self._world.rules)
                )
        self._match.judge()
