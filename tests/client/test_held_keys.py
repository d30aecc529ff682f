"""Keys that are held, tapped and pressed together."""

import math
import random

import pytest

from game.client import events
from game.server.rooms.room import ORDERS_PER_SECOND
from game.sim import facts
from game.sim.combat.characters import Slot
from game.sim.units import milliseconds
from tests.support.table import Table, hotel


@pytest.fixture
def table():
    table = Table("tests/play/kit.toml")
    table.join("Ann", hotel(), character="thrower")
    table.run(1)
    table.done = []  # what the server made of the orders
    table.each_frame.append(lambda: table.done.extend(table.players[0].world.applied))
    return table


def done(table, kind, **fields):
    return [
        fact
        for fact in table.done
        if type(fact) is kind and all(getattr(fact, name) == value for name, value in fields.items())
    ]


@pytest.mark.parametrize("after", [0.02, 0.25, 0.58])
def test_holding_attack_loses_no_other_key(table, after):
    (ann,) = table.players
    table.each_frame.append(lambda: ann.attack(9, 9))

    def tap_guard(x, y):
        ann.guard(x, y)
        table.run(0.02)
        ann.lower_guard()

    for press in ann.skill, ann.special, ann.dash, tap_guard:
        ann.events.clear()
        table.run_until(lambda: any(type(e) is events.WindUp and e.slot is Slot.ATTACK for e in ann.events))
        table.run(after)
        press(0, 0)
        table.run(1)
    table.run(1)
    for slot in Slot.SKILL, Slot.SPECIAL:
        assert len(done(table, facts.Used, slot=slot)) == 1
    assert len(done(table, facts.Dashed)) == 1
    raised, lowered = done(table, facts.Guarded)
    assert lowered.until - raised.at == milliseconds(ann.world.rules.parry_time)
    assert not any(raised.at <= fact.at < lowered.until for fact in done(table, facts.Used))
    assert done(table, facts.Used, slot=Slot.ATTACK)[-1].at > lowered.until


@pytest.mark.parametrize("down", [1, 0.5, 0.05], ids=["held", "chattering", "tapped"])
def test_a_guard_that_turns_while_steering_stays_under_the_order_limit(table, down):
    (ann,), dice = table.players, random.Random(1)

    def press():
        angle = dice.uniform(0, math.tau)
        cursor = ann.me.x + 3 * math.cos(angle), ann.me.y + 3 * math.sin(angle)
        ann.move_to(*cursor)
        ann.guard(*cursor) if dice.random() < down else ann.lower_guard()

    table.each_frame.append(press)
    pending = ann.world.prediction.pending
    for _ in range(4):
        given = pending.given
        table.run(1)
        assert pending.given - given <= ORDERS_PER_SECOND
    assert len(done(table, facts.Guarded)) > 4 and ann.world.corrected < 0.05
