"""Times whole frames of `brawl play` at 1920x1080, drawn in software, and the waits before a fight.

    python -m tests.benchmarks.frames [SCENE ...] [--seconds N]

Each scene runs in a fresh process against a real private server. A frame is input, network, view, HUD,
sound and the recorder; on SDL's dummy driver it leaves out only the copy to the screen. Every frame from
the match's first counts, so loading an arena and meeting new fighters are in the figures. "cpu" is the
loop thread's own time, which other programs disturb far less than "wall".
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pygame

from game.client import events
from tests.benchmarks.puppet import Puppet, match_of, run_window

# Small enough to lie wholly on the screen, and nobody stays down, so all 256 are drawn.
CROWD_ARENA = "version: 1\nname: Crowd\ntheme: temple\n\n" + "\n".join(["S" + "." * 29] + ["." * 30] * 17)
CROWD_RULES = "version = 1\nscore_limit = 10000\nrespawn_time = 0\nprotection = 0\nspawn_spread = 15\n"
# All six characters, with everyone on the screen and back up at once, so that every move is in constant use.
BRAWL_RULES = "version = 2\nscore_limit = 10000\nrespawn_time = 0\nprotection = 0\nspawn_spread = 15\n"
SCENES = {  # seconds, and options
    "fight": (60, "--bots=15 --bot-level=hard --mode=teams"),
    "characters": (60, "--bots=15 --bot-level=hard --mode={folder}/brawl.toml --arena={folder}/crowd.txt"),
    "ring": (60, "--bots=15 --bot-level=easy --mode=last-standing"),
    "crowd": (60, "--bots=255 --mode={folder}/crowd.toml --arena={folder}/crowd.txt"),
    "character-crowd": (60, "--bots=255 --mode={folder}/brawl.toml --arena={folder}/crowd.txt"),
    "long": (300, "--bots=15 --bot-level=hard"),
}
SIZE = "--size=1920x1080"
FRAME_CAP = 250


def summary(seconds):
    cuts = statistics.quantiles(seconds, n=100)
    return {
        name: round(value * 1000, 2)
        for name, value in (("p50", cuts[49]), ("p99", cuts[98]), ("worst", max(seconds)))
    }


def time_blit(surface):
    picture, times = surface.copy(), []
    for _ in range(200):
        started = time.thread_time()
        surface.blit(picture)
        times.append(time.thread_time() - started)
    return summary(times)["p50"]


def time_scene(name, seconds):
    wall, cpu, on_screen, arenas, report = [], [], [], set(), {}
    moves = set()
    puppet, deadline = Puppet(1), time.monotonic() + seconds

    def each_frame(app, frame, dt):
        app.settings.frame_cap = FRAME_CAP
        started, cpu_started = time.perf_counter(), time.thread_time()
        frame(dt)
        ended, cpu_ended = time.perf_counter(), time.thread_time()
        if match := match_of(app):
            wall.append(ended - started)
            cpu.append(cpu_ended - cpu_started)
            world_view = match.world_view
            arenas.add(world_view.world.arena.name)
            on_screen.append(
                sum(f.alive and world_view.camera.sees(f.x, f.y) for f in world_view.world.fighters.values())
            )
            moves.update(
                (e.fighter.character, e.slot) for e in world_view.world.events if isinstance(e, events.Attack)
            )
            puppet.play(world_view, dt)
        if time.monotonic() > deadline:
            report["full_screen_blit_ms"] = time_blit(app.surface)
            app.quit()

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "crowd.txt").write_text(CROWD_ARENA)
        Path(folder, "crowd.toml").write_text(CROWD_RULES)
        Path(folder, "brawl.toml").write_text(BRAWL_RULES)
        options = [option.format(folder=folder) for option in SCENES[name][1].split()]
        run_window(["play", SIZE, "--seed=1", *options], each_frame)
    counts = {"frames": len(cpu), "arenas": len(arenas), "median_on_screen": statistics.median_low(on_screen)}
    return {
        "cpu_ms": summary(cpu),
        "wall_ms": summary(wall),
        **report,
        **counts,
        "different_moves": len(moves),
    }


def time_start(launched):
    """From starting Python to a finished title screen, and from pressing Play to a finished match."""
    marks = {}

    def each_frame(app, frame, dt):
        frame(dt)
        if "title" not in marks and not any(scene.waiting for scene in app.scenes):
            marks["title"] = time.time()
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0, unicode="\r"))
        elif (match := match_of(app)) and match.world_view.ready:
            marks["match"] = time.time()
        if "match" in marks or time.time() > launched + 30:
            app.quit()

    run_window([SIZE], each_frame)
    return {
        "launch_to_title_s": round(marks["title"] - launched, 2),
        "play_to_match_s": round(marks["match"] - marks["title"], 2),
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = ["start", *SCENES]
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"{', '.join(names)} (default: all)")
    parser.add_argument("--seconds", type=float, help="instead of each scene's own length")
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)  # marks the fresh process
    options = parser.parse_args()
    if unknown := set(options.scenes) - set(names):
        parser.error(f"no such scene: {', '.join(unknown)}")
    for name in options.scenes or names:
        if not options.launched:
            length = [f"--seconds={options.seconds}"] if options.seconds else []
            command = [sys.executable, "-m", __spec__.name, name, f"--launched={time.time()}", *length]
            subprocess.run(command, check=True)
        elif name == "start":
            print(json.dumps({"scene": name} | time_start(options.launched)))
        else:
            print(json.dumps({"scene": name} | time_scene(name, options.seconds or SCENES[name][0])))


if __name__ == "__main__":
    main()
