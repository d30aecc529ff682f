"""The net graph: round trip, loss, traffic, corrections and frame time over the last seconds."""

from collections import deque
from typing import NamedTuple

import pygame

from game.common.phrases import N_
from game.view import palette
from game.view.hud import minimap
from game.view.hud.cards import BODY, MARGIN, SMALL, Card, Gui
from game.view.text.language import _
from net import Link

INTERVAL = 0.25  # seconds between samples
_SAMPLES = 48
_WIDTH, _HEAD, _ROW = 220, 24, 25
_PLOT_LEFT = 80


class _Measure(NamedTuple):
    name: str
    form: str
    full: float  # the top of the graph, unless a sample is higher
    colour: palette.Colour


_MEASURES = (
    _Measure(N_("Round trip"), "{:.0f} ms", 100, palette.CYAN),
    _Measure(N_("Loss"), "{:.0%}", 0.1, palette.RED),
    _Measure(N_("Received"), "{:.1f} kB/s", 2, palette.GREEN),
    _Measure(N_("Sent"), "{:.1f} kB/s", 2, palette.GREEN),
    _Measure(N_("Queue depth"), "{:.0f}", 10, palette.VIOLET),
    _Measure(N_("Corrections"), "{:.2f}", 0.5, palette.ORANGE),
    _Measure(N_("Worst frame"), "{:.1f} ms", 16, palette.GOLD),
)


class Graphs:
    """Samples while hidden too, so that a player can look at what has just gone wrong."""

    def __init__(self) -> None:
        self.shown = False
        self._histories: list[deque[float]] = [deque(maxlen=_SAMPLES) for _measure in _MEASURES]
        self._plots: list[tuple[float, ...]] = [()] * len(_MEASURES)
        self._totals: tuple[float, ...] | None = None
        self._elapsed = self._worst_frame = 0.0
        self._deepest = 0
        self._turn = 0

    def update(self, dt: float, link: Link, corrected: float, frame_seconds: float) -> None:
        totals = link.bytes_in / 1000, link.bytes_out / 1000, corrected
        self._totals = self._totals or totals
        self._elapsed += dt
        self._worst_frame = max(self._worst_frame, frame_seconds)
        self._deepest = max(self._deepest, link.queued)
        if self._elapsed >= INTERVAL:
            received, sent, wrong = (max(0, a - b) for a, b in zip(totals, self._totals, strict=True))
            rates = received / self._elapsed, sent / self._elapsed
            sample = link.rtt * 1000, link.loss, *rates, self._deepest, wrong, self._worst_frame * 1000
            for history, value in zip(self._histories, sample, strict=True):
                history.append(value)
            self._totals, self._elapsed, self._worst_frame, self._deepest = totals, 0, 0, 0
        # One graph is repainted in a frame, or painting them would itself cause the worst frame.
        self._turn = (self._turn + 1) % len(_MEASURES)
        self._plots[self._turn] = tuple(self._histories[self._turn])

    def lay_out(self, gui: Gui, link: Link) -> None:
        if not self.shown:
            return
        top = minimap.HEIGHT + MARGIN + 6
        gui.lay(gui.card(Gui.panel, _WIDTH, _HEAD + len(_MEASURES) * _ROW + 6), (MARGIN, top), "topleft")
        gui.lay(gui.card(_paint_head, link.transport.upper()), (MARGIN, top), "topleft")
        for index, (measure, values) in enumerate(zip(_MEASURES, self._plots, strict=True)):
            gui.lay(gui.card(_paint_graph, measure, values), (MARGIN, top + _HEAD + index * _ROW), "topleft")


def _paint_head(gui: Gui, channel: str) -> Card:
    card = gui.blank(_WIDTH, _HEAD)
    card.write(_("Channel"), (8, _HEAD / 2 + 1), SMALL, palette.MUTED)
    card.write(channel, (_WIDTH - 8, _HEAD / 2 + 1), BODY, palette.PAPER, "midright")
    return card


def _paint_graph(gui: Gui, measure: _Measure, values: tuple[float, ...]) -> Card:
    card = gui.blank(_WIDTH, _ROW)
    card.write(_(measure.name), (8, 6), SMALL, palette.MUTED)
    plot = card.pixels((_PLOT_LEFT, 1, _WIDTH - _PLOT_LEFT - 8, _ROW - 3))
    card.picture.fill(palette.PANEL, plot)
    if not values:
        return card
    card.write(measure.form.format(values[-1]), (8, 17), SMALL, measure.colour)
    step, rise = (plot.width - 1) / (_SAMPLES - 1), (plot.height - 2) / max(measure.full, *values)
    right, floor = plot.right - 1, plot.bottom - 1
    line = [(right - age * step, floor - value * rise) for age, value in enumerate(values[::-1])]
    if len(line) > 1:
        base = [(line[-1][0], floor), (right, floor)]
        pygame.draw.polygon(card.picture, palette.mix(palette.PANEL, measure.colour, 0.35), line + base)
        pygame.draw.lines(card.picture, measure.colour, False, line, max(1, round(gui.scale)))
    return card
