"""How strong, how fair and how cheap the bots are: python -m tests.benchmarks.bots

Exits with 1 if a figure misses its target. Times are CPU time.
"""

import argparse
import itertools
import statistics
import sys
import time

from game.bots import BotManager, Level
from game.sim.arena.pathfinding import find_path
from game.sim.catalogue import ARENAS, load_arena, load_rules
from game.sim.match import Match
from game.sim.units import TICK_RATE
from tests.support.bouts import grid, maze, stronger_wins, ticks, walled, winner

LEAST_WINS = 0.7  # for a level against the one below
MOST_SIDE_WINS = 0.6
MOST_CORE = 0.03  # for 16 hard bots and their match


def row(label, figures, met=True):
    print(f"{label:<42}{figures}{'' if met else '  MISSED'}", flush=True)
    return met


def levels(matches):
    for arena, (weaker, stronger) in itertools.product(ARENAS, itertools.pairwise(Level)):
        shares = [
            statistics.mean(
                stronger_wins(mode, arena, stronger, weaker, each, s) for s in range(matches // 5)
            )
            for mode, each in (("deathmatch", 1), ("teams", 3), ("last-standing", 2))
        ]
        figures = "duel {:.0%}, teams {:.0%}, last-standing {:.0%}".format(*shares)
        yield row(f"{arena}: {stronger} beats {weaker}", figures, min(shares) >= LEAST_WINS)


def sides(matches):
    for arena in ARENAS:
        crews = itertools.cycle((level, level) for level in Level)
        winners = [winner("teams", arena, next(crews), 4, seed) for seed in range(matches)]
        shares = [winners.count(side) / matches for side in (0, 1)]
        yield row(
            f"{arena}: wins by side", "{:.1%} and {:.1%}".format(*shares), max(shares) <= MOST_SIDE_WINS
        )


def cost(_):
    arenas = {name: load_arena(name) for name in ARENAS} | {"64 x 64 maze": maze(1)}
    for count, (name, arena) in itertools.product((16, 255), arenas.items()):
        match = Match(itertools.repeat((load_rules("deathmatch"), arena)), 1, running=True)
        crew = BotManager(match, Level.HARD, 1)
        crew.fill(count)
        spent, start = [], time.process_time()
        for _ in itertools.islice(ticks(match, [crew]), 120 * TICK_RATE):
            if match.world.phase.name == "FIGHT":
                spent.append(time.process_time() - start)
            start = time.process_time()
        core = statistics.mean(spent) * TICK_RATE
        figures = f"{core:.2%} of a core in the fight, worst tick {max(spent) * 1000:.1f} ms"
        yield row(f"{count} hard bots on {name}", figures, count > 16 or core < MOST_CORE)


def paths(_):
    for name, arena in {"open": grid(lambda x, y: False), "walled": walled(), "maze": maze(1)}.items():
        ends = arena.centre((0, 0)), arena.centre((62, 62))
        start = time.process_time()
        found = [find_path(arena, *ends) for _ in range(20)]
        spent = (time.process_time() - start) / len(found)
        yield row(f"a path across 64 x 64, {name}", f"{spent * 1000:.3f} ms, {len(found[0])} waypoints")


def main():
    parts = {part.__name__: part for part in (paths, cost, levels, sides)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--matches", type=int, default=300, help="for each arena's sides; a fifth for levels")
    options = parser.parse_args()
    chosen = [parts[options.only]] if options.only else parts.values()
    met = [outcome for part in chosen for outcome in part(max(options.matches, 5))]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
