"""The bots of one match."""

import math
import random
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from operator import attrgetter
from typing import TypeVar

from game.bots.bot import Bot
from game.bots.controls import Controls
from game.bots.enemies import TEMPERS, EnemyBrain
from game.bots.levels import DIFFICULTIES
from game.bots.names import invent_name
from game.bots.perception import Perception, on_screen
from game.common.choices import Level
from game.sim.combat.hazards import Hazard
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.modes.base import FULL_PARTY
from game.sim.units import COLOURS, LOOKS

DECISIONS_PER_TICK = 20  # in a crowd the bots react more slowly, and the tick takes no longer
_NEAR_MISS = 3  # units; an attack that passes further off is no concern
_DUE = attrgetter("due")

T = TypeVar("T")


class BotManager:
    def __init__(self, match: Match, level: Level, seed: int | None) -> None:
        self._match = match
        self.level = level
        self._dice = random.Random(seed)
        self._perception = Perception(match.world)
        self._playable = match.world.rules.playable
        self._bots: dict[Fighter, Bot] = {}
        self._briefs: dict[
            Fighter, tuple[Level, Container[str]]
        ] = {}  # each bot's level, and what it is denied
        self._wanted = 0
        self._due = 0.0  # no bot decides before this
        self._enemies: dict[Fighter, EnemyBrain] = {}
        self._turns: dict[int, int] = {}  # see EnemyBrain

    def __len__(self) -> int:
        return len(self._bots)

    def fill(self, count: int) -> None:
        """Enter or remove bots until there are `count`, or as many as a cooperative party has room for."""
        self._wanted = max(count, 0)
        self._fit()

    def enter(self, character: str = "", level: Level | None = None, denied: Container[str] = ()) -> Fighter:
        """One more bot, by default as a character that the room is short of."""
        match, others = self._match, self._match.world.contestants
        name = invent_name(self._dice, {fighter.name for fighter in others})
        look = self._rarest(range(LOOKS), (fighter.look for fighter in others))
        colour = self._rarest(range(COLOURS), (fighter.colour for fighter in others))
        character = character or self._rarest_character(others)
        fighter = match.roster.enter(name, look, colour, bot=True, character=character)
        self._briefs[fighter] = level or self.level, denied
        self._bots[fighter] = self._new_bot(fighter)
        self._wanted = max(self._wanted, len(self))
        return fighter

    def act(self, now: int) -> None:
        """Give this tick's orders. Call it before `match.advance(now)`."""
        world = self._match.world
        if not (self._wanted or self._enemies or world.mode.cooperative):
            return
        self._perception.move_on(now)
        if self._playable is not world.rules.playable:
            self._choose_afresh()
        if world.mode.cooperative or self._enemies or len(self._bots) != self._wanted:
            self._fit()
            self._drive_enemies(now)
        for hazards in self._perception.new_attacks():
            self._show(hazards)
        if now >= self._due:
            bots = sorted(self._bots.values(), key=_DUE)
            for bot in bots[:DECISIONS_PER_TICK]:
                if bot.due > now:
                    break
                bot.decide()
            self._due = min(map(_DUE, bots)) if bots else math.inf

    def _fit(self) -> None:
        world, count = self._match.world, self._wanted
        if world.mode.cooperative:
            count = min(count, max(FULL_PARTY - len(world.contestants) + len(self), 0))
        while len(self) < count:
            self.enter()
        while len(self) > count:
            self._remove()

    def _drive_enemies(self, now: int) -> None:
        known, temper = self._enemies, TEMPERS[self.level]
        self._enemies = {
            enemy: known.get(enemy) or EnemyBrain(self._controls(enemy, self.level), temper, self._turns)
            for enemy in self._match.world.fighters.values()
            if enemy.npc and enemy.hp
        }
        for brain in self._enemies.values():
            if brain.due <= now:
                brain.decide()

    def _new_bot(self, fighter: Fighter) -> Bot:
        level, denied = self._briefs[fighter]
        if self._match.world.mode.cooperative and level is Level.EASY:
            level = Level.NORMAL  # a weak ally would make the easy game the hardest
        self._due = 0
        return Bot(self._controls(fighter, level, denied))

    def _controls(self, fighter: Fighter, level: Level, denied: Container[str] = ()) -> Controls:
        return Controls(fighter, self._match, self._perception, DIFFICULTIES[level], self._dice, denied)

    def _show(self, hazards: list[Hazard]) -> None:
        """To the bots that it may concern. One that starts off screen takes them by surprise."""
        first = hazards[0]
        (x, y), (far_x, far_y) = (first.x, first.y), first.far_end
        middle = (x + far_x) / 2, (y + far_y) / 2
        reach = max(hazard.length / 2 + hazard.radius for hazard in hazards) + _NEAR_MISS
        for fighter, side, at in self._perception.standing:
            concerned = math.dist(at, middle) < reach and side != first.side and on_screen(at, (x, y))
            if concerned and (bot := self._bots.get(fighter)):
                bot.notice(hazards)
                self._due = min(self._due, bot.due)

    def _choose_afresh(self) -> None:
        """Another rule set may have other characters, and make allies of the bots."""
        world = self._match.world
        self._playable = world.rules.playable
        chosen = [fighter for fighter in world.contestants if fighter not in self._bots]
        for fighter, bot in self._bots.items():
            bot.set_target(None)
            self._bots[fighter] = self._new_bot(fighter)
            self._match.roster.choose(fighter, self._rarest_character(chosen))
            chosen.append(fighter)

    def _remove(self) -> None:
        """The one that will be missed least: of the larger team, down if possible, and not in the lead."""
        sizes = Counter(fighter.team for fighter in self._match.world.fighters.values())
        fighter = min(self._bots, key=lambda f: (-sizes[f.team], f.hp > 0, f.score))
        self._bots.pop(fighter).set_target(None)
        del self._briefs[fighter]
        self._match.roster.leave(fighter)

    def _rarest_character(self, others: Iterable[Fighter]) -> str:
        names = [character.name for character in self._match.world.rules.playable]
        return self._rarest(names, (fighter.choice or fighter.character.name for fighter in others))

    def _rarest(self, choices: Sequence[T], used: Iterable[T]) -> T:
        uses = Counter(used)
        return min(choices, key=lambda choice: (uses[choice], self._dice.random()))
