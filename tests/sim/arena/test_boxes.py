"""The index finds what a look at every box would, and a broken prop leaves the rest of it alone."""

import random

from game.sim.arena import boxes
from game.sim.arena.boxes import Boxes, covers, first_contact
from game.sim.arena.file import parse_arena
from game.sim.arena.tiles import FLOOR, KEG
from tests.support.worst_arena import WORST_ARENA


def test_many_boxes_stop_a_line_where_each_alone_would():
    dice = random.Random(1)
    corners = [(dice.randint(-20, 20) + 0.1, dice.randint(-20, 20) - 0.4) for _ in range(90)]
    each = [(x, y, x + dice.randint(1, 4) + 0.8, y + dice.randint(1, 3) + 0.9) for x, y in corners]
    together, alone = [Boxes(each)], [Boxes([box]) for box in each]
    for _ in range(600):
        x, y = dice.randint(-280, 280) / 10, dice.randint(-280, 280) / 10
        way = [dice.choice((0, dice.uniform(-2, 2), dice.uniform(-60, 60))) for _ in "xy"]
        assert covers(together, x, y) == covers(alone, x, y)
        assert first_contact(together, x, y, *way) == first_contact(alone, x, y, *way)


def test_a_broken_keg_costs_nothing_for_each_pit(monkeypatch):
    arena, merged = parse_arena(WORST_ARENA).with_tiles({(0, 0): "X"}), []
    kegs = arena.find(KEG)
    assert not arena.has_room_at(*arena.centre(kegs[0]))
    monkeypatch.setattr(boxes, "Boxes", lambda these: merged.extend(these) or Boxes(these))
    assert arena.with_tiles({kegs[0]: FLOOR}).has_room_at(*arena.centre(kegs[0]))
    assert 0 < len(merged) < len(kegs)
