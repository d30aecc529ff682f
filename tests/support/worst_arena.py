"""The legal arena that costs the most: the largest, with all that the limits allow, mostly on one screen."""

from itertools import cycle, product

from game.sim.arena.file import LARGEST
from game.sim.arena.problems import LIMITS


def _limit(mark):
    return next((signs, most) for signs, most, _message in LIMITS if mark in signs)


def _rows():
    def nearest(column_parity, row_parity):
        lattice = product(range(column_parity, LARGEST, 2), range(row_parity, LARGEST, 2))
        return sorted(lattice, key=lambda tile: max(abs(tile[0] - 32), 1.5 * abs(tile[1] - 32)))

    # Obstacles stand two tiles apart, so that the kegs make a chain and the floor is all connected.
    marks = dict.fromkeys(nearest(1, 1), "X") | dict.fromkeys(nearest(1, 1)[::2], "W")
    marks |= dict.fromkeys(nearest(1, 1)[: _limit("K")[1]], "K")
    marks |= dict.fromkeys(nearest(0, 0)[: _limit("*")[1]], "*")  # so all burn together
    marks |= zip(nearest(0, 1)[:96:6], cycle("S12"))
    places = iter(nearest(1, 0)[::2])
    for signs, most in (_limit("H"), _limit(">")):
        marks |= {next(places): signs[index % len(signs)] for index in range(most)}
    return ["".join(marks.get((column, row), ".") for column in range(LARGEST)) for row in range(LARGEST)]


WORST_ARENA = "version: 2\nname: Worst\ntheme: forge\n\n" + "\n".join(_rows())
WORST_RULES = "version = 2\nscore_limit = 10000\nrespawn_time = 0\nprop_respawn = 2\nvent_beat = 2\n"
