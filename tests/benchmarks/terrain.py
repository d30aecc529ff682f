"""Times the server's ticks on the worst legal arena: python -m tests.benchmarks.terrain [--seconds N]

The arena has the largest size, and the most of all that is limited. Its pits all stand apart, so that none
merge. Kegs come back as soon as the rules allow. Times are CPU time. `frames terrain` draws it.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from game.bots import BotManager, Level
from game.sim import facts
from game.sim.arena.tiles import KEG
from game.sim.catalogue import Rotation
from game.sim.match import Match
from game.sim.units import NOBODY, TICK_RATE
from tests.benchmarks.frames import summary
from tests.support.worst_arena import WORST_ARENA, WORST_RULES


def time_ticks(seconds, bots, all_at_once):
    """`all_at_once` lights every keg together every few seconds, which no attack can."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "worst.txt").write_text(WORST_ARENA)
        Path(folder, "worst.toml").write_text(WORST_RULES)
        match = Match(Rotation([f"{folder}/worst.toml"], [f"{folder}/worst.txt"]), 1, running=True)
    crew, times, kegs = BotManager(match, Level.HARD, 1), [], 0
    crew.fill(bots)
    for tick in range(1, seconds * TICK_RATE):
        now, started = tick * 1000 // TICK_RATE, time.thread_time()
        if all_at_once and not tick % (4 * TICK_RATE):
            match.props.strike(match.world.arena.find(KEG), NOBODY)
        crew.act(now)
        news = match.advance(now)
        times.append(time.thread_time() - started)
        kegs += sum(isinstance(fact, facts.KegLit) for fact in news)
    return {"bots": bots, "all_at_once": all_at_once, "kegs_lit": kegs, "tick_ms": summary(times)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60, help="of play, for each run")
    parser.add_argument("--bots", type=int, default=16)
    options = parser.parse_args()
    for all_at_once in (False, True):
        print(json.dumps(time_ticks(options.seconds, options.bots, all_at_once)))


if __name__ == "__main__":
    main()
