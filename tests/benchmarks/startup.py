"""How long a player waits: launch to title, Play to fighting, opening each menu, and resizing.

    python -m tests.benchmarks.startup [--size 1920x1080] [--runs 5]

Times are wall-clock, on SDL's dummy driver, in a fresh user folder.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections import defaultdict

import pygame

from game.view.app import App
from game.view.scenes.title import open_title
from tests.support.live import brawl
from tests.support.window import Window


def measure(times, size):
    def timed(name, action):
        start = time.perf_counter()
        action()
        times[name].append(time.perf_counter() - start)

    def run(*arguments):
        brawl(*arguments, "--frames=1", "--size={}x{}".format(*size)).check_returncode()

    # `--frames` counts no frame that is still loading, so these end on the first complete picture.
    timed("Launch to title, and exit", run)
    timed("`brawl play` to fighting, and exit", lambda: run("play"))

    with App(size, "en") as app:
        app.settings.dojo, app.settings.seen_controls = "offered", True
        open_title(app)
        window, title = Window(app), app.top
        app.settings.name = "Ann"
        app.run(frames=30)

        def play():
            window.press("Play")
            app.run(frames=1)
            assert window.top.player.me.alive

        def open_fully(button):
            window.press(button)
            app.run(frames=1)

        def resize(to):
            window.resize(to)
            app.run(frames=1)

        for menu in ("Host", "Join", "Help", "Replays", "Settings"):
            timed(f"Open {menu}", lambda menu=menu: window.press(menu))
            window.key(pygame.K_ESCAPE)
        timed("Open Characters, until its stage plays", lambda: open_fully("Characters"))
        window.key(pygame.K_ESCAPE)
        window.press("Host")
        timed("Start a party, until its lobby shows", lambda: open_fully("Start"))
        assert window.top.player.party
        app.pop_to(title)
        app.run(frames=1)
        timed("Resize the title: first frame", lambda: window.resize((size[0] - 200, size[1] - 200)))
        resize(size)
        timed("Play to fighting", play)
        timed("Open the Esc menu", lambda: window.key(pygame.K_ESCAPE))
        window.key(pygame.K_ESCAPE)
        timed("Resize a match: redrawn", lambda: resize((size[0] - 200, size[1] - 200)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", BRAWL_DISCOVERY="127.0.0.1")
    times = defaultdict(list)
    for _run in range(options.runs):
        with tempfile.TemporaryDirectory() as home:
            os.environ["BRAWL_HOME"] = home
            measure(times, tuple(map(int, options.size.split("x"))))
    print(f"{options.size:<42}{'median':>10}{'worst':>10}")
    for name, seconds in times.items():
        print(f"{name:<42}{statistics.median(seconds) * 1000:7.0f} ms{max(seconds) * 1000:7.0f} ms")


if __name__ == "__main__":
    main()
