"""The cost of the frame that shows a stroke on the largest arena.

python -m tests.benchmarks.editor [WIDTHxHEIGHT]
"""

import gc
import os
import statistics
import sys
import tempfile
import time

import pygame

from game.client.editor.design import Design
from game.client.editor.document import Document
from game.client.editor.tools import Tool
from game.view.app import App
from tests.support.editor import Painter
from tests.support.window import Window

STROKES = {
    "brush, one tile": (Tool.BRUSH, [(20, 20)]),
    "line, corner to corner": (Tool.LINE, [(0, 0), (63, 62)]),
    "box, all 4,096 tiles": (Tool.BOX, [(0, 0), (63, 63)]),
    "oval, 64 across": (Tool.OVAL, [(0, 0), (63, 63)]),
    "fill, all 4,096 tiles": (Tool.FILL, [(20, 20)]),
}
MARKS = "#,~XK1H*"


def cpu_ms(action, *arguments):
    start = time.thread_time()
    action(*arguments)
    return (time.thread_time() - start) * 1000


def main(size="1280x720"):
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy")
    gc.set_threshold(3000, 3, 2000)  # as the command line sets it for a window
    pixels = tuple(map(int, size.split("x")))
    with tempfile.TemporaryDirectory() as os.environ["BRAWL_HOME"], App(pixels, "en") as app:
        window = Window(app)
        painter = Painter(window, Document.new(Design(rows=("." * 64,) * 64)))
        print(f"{size}, ms of CPU, median and worst of the tiles {MARKS}")
        for name, (tool, tiles) in STROKES.items():
            shown, following = [], []
            window.pick("Tool", tool)
            for mark in MARKS:
                window.pick("Tile", mark)
                painter.editor.canvas.renderer.paint(99)
                window.update()
                shown.append(cpu_ms(painter.drag, *tiles))
                following.append(max(cpu_ms(window.update) for _frame in range(4)))
                window.key(pygame.K_z, mod=pygame.KMOD_CTRL)
            figures = [f"{statistics.median(each):5.1f} {max(each):5.1f}" for each in (shown, following)]
            print(f"{name:24} its frame {figures[0]}   the slowest of the next four {figures[1]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
