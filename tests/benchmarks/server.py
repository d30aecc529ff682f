"""The shipped server against both Colyseus variants under the standard load, in alternation. Linux only.

python -m tests.benchmarks.server              # the four shapes, three seeds each; needs Node.js
python -m tests.benchmarks.server --alone --shapes 25x8 250x8 --warmup 30 --seconds 30
python -m tests.benchmarks.server --all-moves --shapes 16x16 1x256    # the six characters; no peers
python -m tests.benchmarks.server --idle
"""

import argparse
import http.client
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from game import connect
from tests.support.live import brawl_server

HERE = Path(__file__).parent
HEADER_BYTES = {"brawl": 28, "state": 54, "orders": 54}  # IP and UDP; IP, TCP and WebSocket
COLUMNS = ("cpu_ms_per_player_s", "wire_bytes_per_player_s", "moves_per_player_s", "alive_share", "hit_share")


def cpu_seconds(pid):
    """User and system time of all threads."""
    return (
        sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9
    )


def peak_megabytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) * 1024 / 1e6


def tick_work(metrics):
    """Of the server's last minute, in ms."""
    connection = http.client.HTTPConnection(metrics)
    connection.request("GET", "/metrics")
    found = re.findall(r'tick_work_seconds{quantile="(.*)"} (.*)', connection.getresponse().read().decode())
    return {quantile: round(float(seconds) * 1000, 1) for quantile, seconds in found}


def run_brawl(rooms, players, seed, options):
    rules = HERE / ("characters.toml" if options.all_moves else "standard.toml")
    flags = [f"--mode={rules}", f"--room-size={players}", f"--seed={seed}"]
    with brawl_server(*flags, "--max-per-address=4000", "--metrics-port=0") as server:
        metrics = next(line.split()[-1] for line in server.stdout if line.startswith("metrics on"))
        command = [sys.executable, "-m", "game", "load", server.address, *["--all-moves"] * options.all_moves]
        cpu_at = {}
        with subprocess.Popen(
            command + shape_flags(rooms, players, seed, options), stdout=subprocess.PIPE, text=True
        ) as load:
            for line in load.stdout:
                cpu_at[line.strip()] = cpu_seconds(server.pid)
                if line.strip() == "measured":
                    ours = {"peak_mb": round(peak_megabytes(server.pid)), "tick_work_ms": tick_work(metrics)}
        result = json.loads(line)
    cpu = (cpu_at["measured"] - cpu_at["measuring"]) * 1000 / result["players"] / result["seconds"]
    return result | ours | {"cpu_ms_per_player_s": round(cpu, 4)}


def run_peer(folder, variant, rooms, players, seed, options):
    command = ["node", "bench.js", f"--variant={variant}", *shape_flags(rooms, players, seed, options)]
    result = json.loads(subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False).stdout)
    # It counts no moves, but applies every one that a living fighter is sent.
    return result | {"moves_per_player_s": 2 * result["alive_share"]}


def shape_flags(rooms, players, seed, options):
    return [
        f"--rooms={rooms}",
        f"--players={players}",
        f"--seed={seed}",
        f"--seconds={options.seconds}",
        f"--warmup={options.warmup}",
    ]


def compare(shape, peer_folder, options):
    rooms, players = map(int, shape.split("x"))
    runs = defaultdict(list)
    for seed in range(1, options.seeds + 1):
        for name in ["brawl"] if options.alone else HEADER_BYTES:
            if name == "brawl":
                result = run_brawl(rooms, players, seed, options)
            else:
                result = run_peer(peer_folder, name, rooms, players, seed, options)
            headers = HEADER_BYTES[name] * result["down_packets_per_player_s"]
            runs[name].append(
                result | {"wire_bytes_per_player_s": result["down_bytes_per_player_s"] + headers}
            )
            print(name, json.dumps(result), file=sys.stderr, flush=True)
    medians = {
        name: {key: statistics.median(run[key] for run in runs[name]) for key in COLUMNS} for name in runs
    }
    for name, figures in medians.items():
        all_ok = all(run["ok"] for run in runs[name])
        print(
            f"{shape:7} {name:7}", *(f"{key}={value:.4g}" for key, value in figures.items()), f"ok={all_ok}"
        )
    if not options.alone:
        ours, state, orders = medians.values()
        cpu, size = COLUMNS[:2]
        ratios = ours[cpu] / min(state[cpu], orders[cpu]), ours[size] / state[size], ours[size] / orders[size]
        print(
            "{:7} ratios  cpu/faster={:.2f} bytes/state={:.2f} bytes/orders={:.2f}".format(shape, *ratios),
            flush=True,
        )


def measure_idle(seconds):
    def report(label):
        before = cpu_seconds(server.pid)
        time.sleep(seconds)
        print(f"{label}: {(cpu_seconds(server.pid) - before) / seconds:.3%} of a core")

    with brawl_server() as server:
        time.sleep(1)
        report("empty")
        with connect(server.address):
            time.sleep(4)
            report("one player standing still")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--shapes", nargs="+", default=["32x8", "16x16", "4x64", "1x256"], help="ROOMSxPLAYERS"
    )
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=15)
    parser.add_argument("--warmup", type=int, default=15)
    parser.add_argument("--alone", action="store_true", help="without the peers")
    parser.add_argument("--idle", action="store_true", help="measure a server with nothing to do")
    parser.add_argument("--all-moves", action="store_true", help="all six characters; implies --alone")
    options = parser.parse_args()
    options.alone |= options.all_moves
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BRAWL_HOME"] = scratch
        if options.idle:
            measure_idle(options.seconds)
            return
        peer_folder = Path(scratch, "colyseus")
        if not options.alone:
            shutil.copytree(HERE / "colyseus", peer_folder)
            subprocess.run(
                ["npm", "install", "--loglevel=error"], cwd=peer_folder, stdout=sys.stderr, check=True
            )
        for shape in options.shapes:
            compare(shape, peer_folder, options)


if __name__ == "__main__":
    main()
