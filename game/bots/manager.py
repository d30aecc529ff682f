"""The bots of one match."""

import random
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

from game.bots.bot import Bot
from game.bots.levels import DIFFICULTIES, Level
from game.bots.names import invent_name
from game.bots.perception import Perception
from game.sim.match import Match
from game.sim.units import COLOURS, LOOKS

DECISIONS_PER_TICK = 20  # in a crowd the bots react more slowly, and the tick takes no longer


class BotManager:
    def __init__(self, match: Match, level: Level, seed: int | None) -> None:
        self._match = match
        self._difficulty = DIFFICULTIES[level]
        self._dice = random.Random(seed)
        self._perception = Perception(match.world)
        self._bots: list[Bot] = []

    def __len__(self) -> int:
        return len(self._bots)

    def fill(self, count: int) -> None:
        """Enter or remove bots until there are `count`."""
        while len(self) < count:
            self._enter()
        while len(self) > max(count, 0):
            self._remove()

    def act(self, now: int) -> None:
        """Give this tick's orders. Call it before `match.advance(now)`."""
        self._perception.move_on(now)
        waiting = sorted((bot for bot in self._bots if bot.due <= now), key=attrgetter("due"))
        for bot in waiting[:DECISIONS_PER_TICK]:
            bot.decide()

    def _enter(self) -> None:
        others = self._match.world.fighters.values()
        name = invent_name(self._dice, {fighter.name for fighter in others})
        look = self._rarest(LOOKS, (fighter.look for fighter in others))
        colour = self._rarest(COLOURS, (fighter.colour for fighter in others))
        fighter = self._match.roster.enter(name, look, colour, bot=True)
        self._bots.append(Bot(fighter, self._difficulty, self._match, self._perception, self._dice))

    def _remove(self) -> None:
        """The one that will be missed least: of the larger team, down if possible, and not in the lead."""
        world = self._match.world
        sizes = Counter(fighter.team for fighter in world.fighters.values())
        bot = min(self._bots, key=lambda b: (-sizes[b.fighter.team], b.fighter.hp > 0, b.fighter.score))
        self._bots.remove(bot)
        bot.set_target(None)
        self._match.roster.leave(bot.fighter)

    def _rarest(self, choices: int, used: Iterable[int]) -> int:
        uses = Counter(used)
        return min(range(choices), key=lambda choice: (uses[choice], self._dice.random()))
