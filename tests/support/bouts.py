"""Headless matches between bots, and large arenas to find the way across."""

import itertools
import random
from collections import Counter

from game.bots import BotManager, Level
from game.sim.arena.file import LARGEST, parse_arena
from game.sim.catalogue import load_arena, load_rules
from game.sim.facts import Phase
from game.sim.match import Match
from game.sim.units import TICK_RATE
from game.tools.simulate import Experiment, run
from game.tools.simulate_report import summarise
from tests.support.dojo import Dojo


def ticks(match, crews):
    """Play on for ever, and yield the facts of each tick."""
    start = match.now
    for tick in itertools.count(1):
        now = start + tick * 1000 // TICK_RATE
        for crew in crews:
            crew.act(now)
        yield match.advance(now)


class Gym(Dojo):
    """A dojo with bots."""

    def __init__(self, rules="deathmatch", arena="temple", bots=1, level=Level.HARD, seed=1):
        super().__init__(rules, arena, seed=seed)
        self.crew = BotManager(self.match, level, seed)
        self.crew.fill(bots)
        self.bots = list(self.world.fighters.values())

    def playing(self, seconds):
        for happened in itertools.islice(ticks(self.match, [self.crew]), round(seconds * TICK_RATE)):
            self.facts += happened
            yield happened

    def play(self, seconds):
        return Counter(type(fact) for happened in self.playing(seconds) for fact in happened)


def winner(mode, arena, levels, each, seed):
    """Which of two crews wins a match: 0, 1, or None for a draw. With teams, crew 0 is team 1."""
    match = Match(itertools.repeat((load_rules(mode), load_arena(arena))), seed)
    crews = [BotManager(match, level, 2 * seed + index) for index, level in enumerate(levels)]
    for count in range(1, each + 1):
        for crew in crews:
            crew.fill(count)
    crew_of_side = {f.side: index % 2 for index, f in enumerate(match.world.fighters.values())}
    playing = ticks(match, crews)
    while match.world.phase is not Phase.RESULTS:
        next(playing)
    return crew_of_side.get(match.world.winner)


def report(matches, **experiment):
    """What `brawl simulate` would print."""
    experiment = Experiment(**experiment)
    return summarise(experiment, list(run(experiment, matches)))


def challenger_wins(matches, **experiment):
    return report(matches, **experiment)["win_rates"]["challenger"]["all"]


def grid(is_wall, size=LARGEST):
    """An arena with a spawn at its top left."""
    rows = ["".join("#" if is_wall(x, y) else "." for x in range(size)) for y in range(size)]
    return parse_arena("S" + "\n".join(rows)[1:])


def walled(size=LARGEST):
    """Long walls with a gap at alternate ends."""
    return grid(lambda x, y: x % 8 == 4 and y != (0 if x % 16 == 12 else size - 1), size)


def maze(seed, size=LARGEST):
    """Corridors one tile wide, with one way between any two places."""
    dice, floor, trail = random.Random(seed), {(0, 0)}, [(0, 0)]
    while trail:
        x, y = trail[-1]
        beyond = [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
        if fresh := [tile for tile in beyond if tile not in floor and min(tile) >= 0 and max(tile) < size]:
            trail.append(step := dice.choice(fresh))
            floor |= {step, ((x + step[0]) // 2, (y + step[1]) // 2)}
        else:
            trail.pop()
    return grid(lambda x, y: (x, y) not in floor, size)
