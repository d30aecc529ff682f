"""How play feels on bad links, through the scripted-player API at 60 frames a second.

python -m tests.benchmarks.link [--seconds 120] [--only hotel] [--modes duels brawls] [--in-memory]
                                [--devices mouse keys stick]

In `classic` and `ray`, which is deathmatch under version 1 rules, one player shoots at another. In `duels`
one character attacks and another defends, and in `brawls` four do both. They use real sockets, unless
`--in-memory` puts them on a simulated clock, where a busy machine makes no difference and more can play.
"""

import argparse
import contextlib
import copy
import itertools
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

from game import connect
from tests.benchmarks.relay import LINKS
from tests.support import sparring
from tests.support.held_directions import DEVICES, walk_with
from tests.support.live import brawl_server, wait_for
from tests.support.network import Weather
from tests.support.screen import figures_of
from tests.support.table import Table
from tests.support.trial import Trial, summary

PAIRS = 10  # of which three aim to miss
RAY_MODES = {"classic": "classic", "ray": "tests/play/ray.toml"}
SPARRING = {
    "duels": (2, 8, 40),
    "brawls": (4, 4, 48),
}  # the size of a room, and rooms on sockets and in memory
SETTLING_TIME = 4  # seconds in which both ends measure the link


@contextlib.contextmanager
def bad_link(server, name, seed):
    command = [sys.executable, "-m", "tests.benchmarks.relay", server.address, name, str(seed)]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as relay:
        try:
            yield relay.stdout.readline().strip(), relay.stdin
        finally:
            relay.terminate()


def play(trials, seconds):
    due = time.perf_counter()
    for _ in range(round(seconds * 60)):
        for trial in trials:
            trial.frame()
        due = max(due + 1 / 60, time.perf_counter())
        time.sleep(max(due - time.perf_counter(), 0))


def disagreement(trial, server):
    """The furthest that either player draws anyone from where the server has them; infinite if hp differ."""
    with connect(server.address, room=trial.runner.connection.room, watch=True) as witness:
        truth = witness.world.sim.fighters
        return max(
            math.dist((drawn.x, drawn.y), truth[id].position(math.inf))
            if drawn.hp == truth[id].hp
            else math.inf
            for player in (trial.shooter, trial.runner)
            for id, drawn in player.world.fighters.items()
        )


def recovery(trials, relay):
    """Seconds from a cut of TCP until every runner's next order has shown on the other screen."""
    players = [player for trial in trials for player in (trial.shooter, trial.runner)]
    start = time.perf_counter()
    print("cut", file=relay)
    wait_for(lambda: any(player.link.state != "connected" for player in players))
    for trial in trials:
        trial.runner.move_to(0, 0)
        trial.runner.respawn()

    def playing(trial):
        shown = trial.shooter.world.fighters.get(trial.runner.world.my_id)
        up = trial.shooter.link.state == trial.runner.link.state == "connected"
        return up and shown and shown.state.orders == trial.runner.world.prediction.pending.given

    wait_for(lambda: all(map(playing, trials)), *players)
    return time.perf_counter() - start


def measure_the_ray(mode, link, seconds, seed, device):
    with (
        brawl_server("--mode", RAY_MODES[mode], "--seed", seed, "--max-per-address", 100) as server,
        bad_link(server, link, seed) as (address, relay),
        ThreadPoolExecutor(2 * PAIRS) as pool,
    ):
        players = list(
            pool.map(lambda n: connect(address, f"player {n}", f"pair {n // 2}"), range(2 * PAIRS))
        )
        wait_for(lambda: all(player.others for player in players), *players)
        players = [walk_with(device, player) for player in players]
        samples = defaultdict(list)
        trials = [
            Trial(*players[2 * n : 2 * n + 2], time.perf_counter, f"{seed} {n}", float(n < 3), samples)
            for n in range(PAIRS)
        ]
        play(trials, seconds)
        figures = summary(samples) | {"aimed": len(samples["hit"]), "aimed aside": len(samples["near miss"])}
        for trial in trials:
            trial.shooting = False
        play(trials, 4)  # so that nobody is about to respawn
        for trial in trials:
            trial.running = False
            trial.runner.move_to(trial.runner.me.x, trial.runner.me.y)
        play(trials, 2)
        figures["disagreement"] = max(pool.map(lambda trial: disagreement(trial, server), trials))
        figures["recovery"] = recovery(trials, relay)
        list(pool.map(lambda player: player.close(), players))
    return figures


def measure_sparring(mode, link, seconds, seed, device):
    size, rooms, _ = SPARRING[mode]
    with (
        brawl_server("--mode", sparring.RULES, "--seed", seed, "--max-per-address", 100) as server,
        bad_link(server, link, seed) as (address, _),
        ThreadPoolExecutor(size * rooms) as pool,
    ):
        seats = [(room, character) for room in range(rooms) for character in sparring.cast_of(room, size)]
        players = list(
            pool.map(lambda seat: connect(address, seat[1], f"room {seat[0]}", character=seat[1]), seats)
        )
        settled = time.perf_counter() + SETTLING_TIME
        wait_for(lambda: time.perf_counter() > settled and all(p.others for p in players), *players)
        samples = defaultdict(list)
        players = [walk_with(device, player) for player in players]
        groups = [players[size * room : size * (room + 1)] for room in range(rooms)]
        play(
            [s for n, group in enumerate(groups) for s in sparring.sparrers(group, f"{seed} {n}", samples)],
            seconds,
        )
        list(pool.map(lambda player: player.close(), players))
    return figures_of(samples)


def measure_in_memory(mode, link, seconds, seed, device):
    samples = defaultdict(list)
    size, _, rooms = SPARRING.get(mode, (2, PAIRS, PAIRS))
    for room in range(rooms):
        table = Table(RAY_MODES.get(mode, sparring.RULES), seed * 1000 + room)
        players = [
            table.join(character, Weather(**copy.deepcopy(vars(LINKS[link]))), character=character)
            for character in sparring.cast_of(room, size)
        ]
        table.run(SETTLING_TIME)
        players = [walk_with(device, player) for player in players]
        if mode in SPARRING:
            actors = sparring.sparrers(players, f"{seed} {room}", samples)
        else:
            actors = [Trial(*players, table.network.clock, f"{seed} {room}", float(room < 3), samples)]
        table.updated_elsewhere, table.each_frame = True, [actor.frame for actor in actors]
        table.run(seconds)
    return figures_of(samples) if mode in SPARRING else summary(samples)


def rounded(value):
    return [rounded(part) for part in value] if isinstance(value, tuple) else round(value, 4)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--only", choices=LINKS, nargs="+", default=LINKS)
    parser.add_argument("--modes", nargs="+", choices=RAY_MODES | SPARRING, default=RAY_MODES | SPARRING)
    parser.add_argument("--devices", nargs="+", choices=DEVICES, default=["mouse"], help="to walk with")
    parser.add_argument("--in-memory", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for mode in options.modes:
        over_sockets = measure_sparring if mode in SPARRING else measure_the_ray
        measure = measure_in_memory if options.in_memory else over_sockets
        for link, device in itertools.product(options.only, options.devices):
            with tempfile.TemporaryDirectory() as home:
                os.environ.update(BRAWL_HOME=home, NET_KNOWN_HOSTS=f"{home}/in_memory_hosts.txt")
                figures = measure(mode, link, options.seconds, options.seed, device)
            figures = {name: rounded(value) for name, value in figures.items()}
            print(json.dumps({"mode": mode, "link": link, "device": device, **figures}), flush=True)


if __name__ == "__main__":
    main()
