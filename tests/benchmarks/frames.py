"""Times the frames of `brawl play`, which are drawn in software, the waits before a fight, and idling.

    python -m tests.benchmarks.frames [SCENE ...] [--seconds N] [--size WxH] [--driver x11]

Each scene runs in a fresh process against a real private server, at 144 frames a second. A frame is input,
network, view, HUD, sound and the recorder. Every frame from the match's first counts, so loading an arena and
meeting new fighters are in the figures. "cpu" is the loop thread's own time, which other programs disturb far
less than "wall". Presenting is timed apart, and means something only on a real driver. "with_preparing" adds
the work that is done between frames, in time that would be slept.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import pygame

from game.client import events
from game.view.app import App
from tests.benchmarks.puppet import Puppet, match_of, replaced, run_window
from tests.support.worst_arena import WORST_ARENA, WORST_RULES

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
    "terrain": (60, "--bots=15 --bot-level=hard --mode={folder}/worst.toml --arena={folder}/worst.txt"),
    "long": (300, "--bots=15 --bot-level=hard"),
}
FRAME_CAP = 144
SETTLING = 6  # seconds before idling is measured


def summary(seconds):
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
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


def timed(method, laps):
    """Patches a method of App to add its CPU and wall time to `laps`."""
    original = getattr(App, method)

    def run(*arguments):
        started, cpu_started = time.perf_counter(), time.thread_time()
        original(*arguments)
        laps[method, "cpu"] += time.thread_time() - cpu_started
        laps[method, "wall"] += time.perf_counter() - started

    return replaced(method, run)


def time_scene(name, seconds, size="1920x1080", driver="dummy"):
    times, laps, on_screen, arenas, moves, report = (
        defaultdict(list),
        defaultdict(float),
        [],
        set(),
        set(),
        {},
    )
    puppet, deadline = Puppet(1), time.monotonic() + seconds

    def each_frame(app, frame, dt):
        app.settings.frame_cap = FRAME_CAP
        prepared = laps["prepare", "cpu"]
        laps.clear()
        frame(dt)
        if match := match_of(app):
            for clock in ("cpu", "wall"):
                times[f"{clock}_ms"].append(laps["frame", clock] - laps["present", clock])
                times[f"present_{clock}_ms"].append(laps["present", clock])
            times["with_preparing_cpu_ms"].append(times["cpu_ms"][-1] + prepared)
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
        Path(folder, "worst.txt").write_text(WORST_ARENA)
        Path(folder, "worst.toml").write_text(WORST_RULES)
        options = [option.format(folder=folder) for option in SCENES[name][1].split()]
        with timed("frame", laps), timed("present", laps), timed("prepare", laps):
            run_window(["play", f"--size={size}", "--seed=1", *options], each_frame, driver)
    return {
        **{name: summary(seconds) for name, seconds in times.items()},
        **report,
        "frames": len(on_screen),
        "arenas": len(arenas),
        "median_on_screen": statistics.median_low(on_screen),
        "different_moves": len(moves),
    }


def time_idling(seconds, size, driver):
    """The share of a core that the window's process takes, with all its threads, when it is left alone."""
    shares = {}

    def measure(name):
        for length in (SETTLING, seconds):
            started, cpu_started = time.monotonic(), time.process_time()
            while time.monotonic() < started + length:
                yield
        shares[f"{name}_percent"] = round(100 * (time.process_time() - cpu_started) / seconds, 1)

    def post(kind, key=0):
        pygame.event.post(pygame.Event(kind, key=key, mod=0, unicode=""))

    def visit():
        yield from measure("title")
        post(pygame.KEYDOWN, pygame.K_RETURN)
        while not ((match := match_of((yield))) and match.world_view.ready):
            pass
        post(pygame.KEYDOWN, pygame.K_ESCAPE)
        yield from measure("paused")
        post(pygame.KEYDOWN, pygame.K_ESCAPE)
        post(pygame.WINDOWMINIMIZED)
        yield from measure("minimised_in_a_fight")
        (yield).quit()
        yield

    steps = visit()
    next(steps)
    run_window([f"--size={size}"], lambda app, frame, dt: (frame(dt), steps.send(app)), driver)
    return shares


def time_start(launched, size, driver):
    """From starting Python to a finished title screen, and from pressing Play to a finished match."""
    marks = {}

    def each_frame(app, frame, dt):
        frame(dt)
        if "title" not in marks and not any(scene.waiting for scene in app.scenes):
            marks["title"], marks["cpu"] = time.time(), time.process_time()
            pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0, unicode="\r"))
        elif "title" in marks and (match := match_of(app)) and match.world_view.ready:
            marks["match"] = time.time()
        if "match" in marks or time.time() > launched + 30:
            app.quit()

    run_window([f"--size={size}"], each_frame, driver)
    return {
        "launch_to_title_s": round(marks["title"] - launched, 2),
        "launch_cpu_s": round(marks["cpu"], 2),
        "play_to_match_s": round(marks["match"] - marks["title"], 2),
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    names = ["start", "idle", *SCENES]
    parser.add_argument("scenes", nargs="*", metavar="SCENE", help=f"{', '.join(names)} (default: all)")
    parser.add_argument("--seconds", type=float, help="instead of each scene's own length")
    parser.add_argument("--size", default="1920x1080")
    parser.add_argument("--driver", default="dummy", help="SDL's video driver, such as x11")
    parser.add_argument("--launched", type=float, help=argparse.SUPPRESS)  # marks the fresh process
    options = parser.parse_args()
    if unknown := set(options.scenes) - set(names):
        parser.error(f"no such scene: {', '.join(unknown)}")
    screen = options.size, options.driver
    for name in options.scenes or names:
        if not options.launched:
            rest = [
                f"--size={options.size}",
                f"--driver={options.driver}",
                f"--seconds={options.seconds or 0}",
            ]
            subprocess.run(
                [sys.executable, "-m", __spec__.name, name, f"--launched={time.time()}", *rest], check=True
            )
            continue
        if name == "start":
            figures = time_start(options.launched, *screen)
        elif name == "idle":
            figures = time_idling(options.seconds or 10, *screen)
        else:
            figures = time_scene(name, options.seconds or SCENES[name][0], *screen)
        print(json.dumps({"scene": name} | figures))


if __name__ == "__main__":
    main()
