"""A timer on the ground."""

import math

from game.sim.units import Point
from game.view import palette
from game.view.art import outlines
from game.view.art.pen import Pen


def draw_dial(pen: Pen, at: Point, radius: float, width: float, share: float, colour: palette.Colour) -> None:
    """A band that reaches this share of the way round, clockwise from the top. `radius` is to its outside."""
    if share > 0.02:
        outer, inner = (outlines.arc(edge, 0, min(share, 1) * math.tau) for edge in (radius, radius - width))
        pen.fill(pen.place([*outer, *inner[::-1]], *at, -math.pi / 2), colour, palette.INK)
