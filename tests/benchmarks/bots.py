"""How cheap the bots are, and every goal of docs/balance.md: python -m tests.benchmarks.bots

Exits with 1 if a figure misses its target. Times are CPU time.
"""

import argparse
import itertools
import os
import statistics
import sys
import time
from pathlib import Path

from game.bots import BotManager, Level
from game.bots.controls import DENIABLE, OBJECTIVE
from game.sim.arena.pathfinding import find_path
from game.sim.catalogue import ARENAS, load_arena, load_rules
from game.sim.match import Match
from game.sim.modes.base import FULL_PARTY
from game.sim.units import TICK_RATE
from game.tools.simulate import Experiment, run
from game.tools.simulate_report import summarise
from tests.support.bouts import grid, maze, ticks, walled

SEED = 2027  # nothing is tuned on it
MOST_CORE = 0.03  # for 16 hard bots and their match
SUMO_TEAMS = str(Path(__file__).with_name("sumo-teams.toml"))
# The least and the most that a character may win in each mode.
SHARES = {"deathmatch": (0.1, 0.25), "teams": (0.4, 0.6)}
SHARES |= dict.fromkeys(("hill", "hill-solo", "flag", "sumo", SUMO_TEAMS, "last-standing"), (0, 0.6))


def row(label, figures, met=True):
    print(f"{label:<42}{figures}{'' if met else '  MISSED'}", flush=True)
    return met


def within(label, shares, low, high):
    figures = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
    return row(label, figures, all(low <= share <= high for share in shares.values()))


def challenge(label, low, high, matches, **experiment):
    rates = measure(matches, **experiment)["win_rates"]["challenger"]
    yield within(label, {"in all": rates["all"]}, low, high)
    within("", rates["character"], 0, 1)


def measure(matches, **settings):
    experiment = Experiment(seed=SEED, **settings)
    return summarise(experiment, list(run(experiment, matches, os.cpu_count())))


def duels(matches):
    found = measure(10 * matches, duel=True)
    yield within("duels by character", found["win_rates"]["character"], 0.45, 0.55)
    for pairing, share in found["win_rates"]["pairing"].items():
        yield within("", {pairing: share}, 0.35, 0.65)
    seconds = found["duel_seconds"]
    yield row("a duel lasts", "{mean} s, median {median} s".format(**seconds), 6 <= seconds["mean"] <= 15)


def shares(matches):
    for mode, (low, high) in SHARES.items():
        name, found = Path(mode).stem, measure(matches, mode=mode)
        yield within(f"{name} by character", found["win_rates"]["character"], low, high)
        if load_rules(mode).teams:
            yield within(f"{name} by side", found["win_rates"]["side"], 0.45, 0.55)
        yield row(f"{name}: draws", f"{found['draws']} of {matches}", found["draws"] <= matches // 20)
        yield keeps_moving(name, found)


def objectives(matches):
    for mode in ("hill", "flag", SUMO_TEAMS):
        label, fighter = f"{Path(mode).stem}: a team that only fights", {"denied": (OBJECTIVE,)}
        yield from challenge(label, 0, 0.2, max(matches // 5, 1), mode=mode, **fighter)


def waves(matches):
    for level, party in itertools.product(Level, (1, 2, FULL_PARTY)):
        label = f"waves, {level}, a party of {party}"
        found = measure(max(matches // 25, 1), mode="waves", level=level, fighters=party)
        yield row(label, "wave {mean}, from {lowest} to {highest}".format(**found["waves"]))
        yield keeps_moving("", found)


def keeps_moving(label, found):
    return row(label, f"in one place for {found['longest_still']:.1f} s at most", found["longest_still"] < 3)


def moves(matches):
    for move in DENIABLE:
        yield from challenge(f"denied its {move}", 0, 0.4, 3 * matches, duel=True, denied=(move,))


def levels(matches):
    for mode, (weaker, stronger) in itertools.product(("deathmatch", "classic"), itertools.pairwise(Level)):
        duel = {"mode": mode, "duel": True, "level": weaker, "challenger": stronger}
        yield from challenge(f"{mode}: {stronger} beats {weaker}", 0.7, 1, matches, **duel)


def scripts(matches):
    yield from challenge("naive against five hard bots", 0, 0.1, matches, challenger="naive")
    beginner = {"duel": True, "level": Level.EASY, "challenger": "beginner"}
    yield from challenge("a beginner against an easy bot", 0.5, 1, matches, **beginner)


def cost(_):
    arenas = {name: load_arena(name) for name in ARENAS} | {"64 x 64 maze": maze(1)}
    for count, (name, arena) in itertools.product((16, 255), arenas.items()):
        match = Match(itertools.repeat((load_rules("deathmatch"), arena)), 1, running=True)
        crew = BotManager(match, Level.HARD, 1)
        crew.fill(count)
        spent, start = [], time.process_time()
        for _ in itertools.islice(ticks(match, [crew]), 30 * TICK_RATE):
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
    parts = {
        part.__name__: part
        for part in (paths, cost, duels, shares, objectives, waves, moves, levels, scripts)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--matches", type=int, default=300, help="for each figure; more where they are duels")
    options = parser.parse_args()
    chosen = [parts[options.only]] if options.only else parts.values()
    met = [outcome for part in chosen for outcome in part(max(options.matches, 5))]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
