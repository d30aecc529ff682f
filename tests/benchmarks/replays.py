"""The size of replays full of projectiles, and the time to seek in them: python -m tests.benchmarks.replays

Exits with 1 if a figure misses its target. Times are CPU time.
"""

import itertools
import os
import random
import statistics
import sys
import tempfile
import time

from game.bots import BotManager, Level
from game.client.replay import Playback, Recorder, load, shelf
from game.client.world import ClientWorld
from game.sim.arena.pathfinding import find_path
from game.sim.catalogue import load_arena
from game.sim.match import Match
from game.sim.orders import Walk
from game.sim.rules_file import parse_rules
from game.sim.units import TICK_RATE, to_path

SECONDS, PLAYERS = 600, 8
MOST_BYTES, SLOWEST_SEEK = 1_000_000, 100


def timed(action, *arguments):
    start = time.thread_time()
    action(*arguments)
    return (time.thread_time() - start) * 1000


def steer(match, dice):
    """A new point under every held button, as often as the window sends one."""
    for fighter in match.world.fighters.values():
        x, y = fighter.position(match.now)
        path = find_path(match.world.arena, (x, y), (x + dice.uniform(-6, 6), y + dice.uniform(-6, 6)))
        match.order(fighter, Walk(match.now + dice.randrange(30), to_path(path)))


def record(steering, players, seconds):
    """Returns the time that recording took in each frame."""
    rules = parse_rules(f"version = 2\ntime_limit = {seconds + 1}\nscore_limit = 10000")
    match = Match(itertools.repeat((rules, load_arena("market"))), 1, running=True)
    crew, world, dice = BotManager(match, Level.HARD, 1), ClientWorld(), random.Random(1)
    crew.fill(players)
    match.advance(0)
    world.replace(match.world.describe(0), 0)
    recorder, costs = Recorder(world), []
    for tick in range(seconds * TICK_RATE + 1):
        now = tick * 1000 // TICK_RATE
        crew.act(now)
        if steering and tick % (TICK_RATE // 10) == 0:
            steer(match, dice)
        world.feed(match.advance(now))
        world.advance(now)
        costs.append(timed(recorder.update))
    recorder.close()
    return costs


def measure(label, steering, players=PLAYERS, seconds=SECONDS):
    with tempfile.TemporaryDirectory() as home:
        os.environ["BRAWL_HOME"] = home
        costs = record(steering, players, seconds)
        (path,) = shelf.paths()
        size, opening, playback = path.stat().st_size, timed(load, path), Playback(load(path))
    instants = range(seconds * 1000 - 1, 0, -1250)
    seeks = [timed(playback.seek, at) for at in random.Random(1).sample(instants, len(instants))]
    print(
        f"{label}: {size / 1000:.0f} kB; load {opening:.1f} ms;"
        f" seek {statistics.median(seeks):.1f} ms median, {max(seeks):.1f} ms worst;"
        f" recording {statistics.mean(costs):.3f} ms a frame, {max(costs):.1f} ms worst"
    )
    return size < MOST_BYTES and max(seeks) < SLOWEST_SEEK


if __name__ == "__main__":
    results = [measure("Hard bots", False), measure("All steering ten times a second", True)]
    results.append(measure("256 bots for half a minute", False, 256, 30))
    sys.exit(not all(results))
