"""From a click to the other screen, on loopback, through a real server with a crowd on it.

python -m tests.benchmarks.latency [--clients 2 24 64 130 258] [--seconds 30] [--fps 144]

Two players run frames on unrelated phases, while the other clients play the standard load in rooms of up to
16. A click comes at any moment and is read by the next frame. The time runs until the end of the other
player's first update that shows the walk. Nothing is drawn, so add a frame's drawing for a window.
"""

import argparse
import contextlib
import json
import math
import os
import random
import subprocess
import sys
import tempfile
import time

from game import connect
from tests.benchmarks.server import HERE, cpu_seconds
from tests.support.live import brawl_server, wait_for
from tests.support.trial import percentile

SETTLING_TIME = 4  # seconds in which the server finds its pace, and the clients their margins
CLICK_GAP = 0.08, 0.16  # seconds


@contextlib.contextmanager
def crowd(server, clients, seconds):
    """Yields the name of one of its rooms."""
    if not clients:
        yield "main"
        return
    rooms = next(count for count in range(math.ceil(clients / 16), clients + 1) if clients % count == 0)
    flags = [f"--rooms={rooms}", f"--players={clients // rooms}", "--seed=1", "--warmup=1"]
    command = [sys.executable, "-m", "game", "load", server.address, *flags, f"--seconds={seconds}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as load:
        try:
            assert "measuring\n" in load.stdout
            yield "load 1-0"
        finally:
            load.terminate()


def play(clicker, other, seconds, fps):
    """Returns the seconds that each click took."""
    dice, start = random.Random(1), time.perf_counter()
    frames = {clicker: start, other: start}
    click_at, clicks, lags = start, {}, []
    while (due := min(frames.values())) < start + seconds:
        player = min(frames, key=frames.get)
        time.sleep(max(due - time.perf_counter(), 0))
        # The second is a little faster, so that every phase between the two comes up.
        frames[player] = max(due + 1 / (fps + (player is other)), time.perf_counter())
        if player is clicker and due >= click_at:
            number = clicker.world.prediction.pending.given
            clicker.move_to(dice.uniform(-15, 15), dice.uniform(-15, 15))
            if clicker.world.prediction.pending.given > number:  # not while it is down
                clicks[number] = click_at
            click_at = due + dice.uniform(*CLICK_GAP)
        player.update()
        if player is other:
            shown = other.world.fighters[clicker.me.id].state.orders
            lags += [time.perf_counter() - clicks.pop(number) for number in list(clicks) if number < shown]
    return lags


def measure(clients, seconds, fps):
    flags = f"--mode={HERE / 'standard.toml'}", "--room-size=18", "--max-per-address=4000"
    with (
        brawl_server(*flags) as server,
        crowd(server, clients - 2, seconds + SETTLING_TIME + 10) as room,
        connect(server.address, "Ann", room) as ann,
        connect(server.address, "Bo", room) as bo,
    ):
        wait_for(lambda: ann.me.id in bo.world.fighters, ann, bo)
        play(ann, bo, SETTLING_TIME, fps)
        cpu = cpu_seconds(server.pid)
        lags = play(ann, bo, seconds, fps)
        core = (cpu_seconds(server.pid) - cpu) / seconds
        times = {f"p{share}": percentile(lags, share / 100) for share in (50, 90, 99)} | {"rtt": bo.link.rtt}
        figures = {f"{name}_ms": round(value * 1000, 1) for name, value in times.items()}
        return figures | {"ping_shown": bo.me.ping, "clicks": len(lags), "server_cores": round(core, 3)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--clients", type=int, nargs="+", default=[2, 24, 64, 130, 258])
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--fps", type=int, default=144)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["BRAWL_HOME"] = home
        for clients in options.clients:
            print(
                json.dumps({"clients": clients} | measure(clients, options.seconds, options.fps)), flush=True
            )


if __name__ == "__main__":
    main()
