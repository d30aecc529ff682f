"""How play feels on bad links: real sockets, through the scripted-player API at 60 frames a second.

python -m tests.benchmarks.link [--seconds 120] [--only hotel]
"""

import argparse
import contextlib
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
from tests.support.live import brawl_server, wait_for
from tests.support.trial import Trial, summary

PAIRS = 10  # of which three aim to miss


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


def measure(mode, link, seconds, seed):
    with (
        brawl_server("--mode", mode, "--seed", seed, "--max-per-address", 100) as server,
        bad_link(server, link, seed) as (address, relay),
        ThreadPoolExecutor(2 * PAIRS) as pool,
    ):
        players = list(
            pool.map(lambda n: connect(address, f"player {n}", f"pair {n // 2}"), range(2 * PAIRS))
        )
        wait_for(lambda: all(player.others for player in players), *players)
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--only", choices=LINKS, nargs="+", default=LINKS)
    parser.add_argument("--modes", nargs="+", default=["classic", "deathmatch"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for mode in options.modes:
        for link in options.only:
            with tempfile.TemporaryDirectory() as os.environ["BRAWL_HOME"]:
                figures = measure(mode, link, options.seconds, options.seed)
            rounded = {name: round(value, 4) for name, value in figures.items()}
            print(json.dumps({"mode": mode, "link": link, **rounded}), flush=True)


if __name__ == "__main__":
    main()
