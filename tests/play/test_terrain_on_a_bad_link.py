"""Prediction, late joiners and the other screens all follow an arena that changes."""

import pytest

from game.client import events
from tests.support.dojo import arena_with
from tests.support.table import Table, hotel


@pytest.fixture
def table(tmp_path):
    (tmp_path / "arena.txt").write_text(arena_with(spring=[(0, 0)], crate=[(0, 5)], keg=[(5, -5)]).text)
    return Table("deathmatch", arenas=(str(tmp_path / "arena.txt"),))


def seen(player, kind):
    return [event for event in player.events if type(event) is kind]


def test_a_spring_is_predicted_without_a_correction(table):
    ann, bo = table.join("Ann", hotel()), table.join("Bo", hotel())
    table.run(5)
    table.place((ann, -2, 0), (bo, 0, 8))
    corrected = ann.world.corrected
    ann.move_to(0, 0)
    table.run(0.35)
    assert len(seen(ann, events.Sprung)) == 1 and ann.me.leap is not None
    table.run(2)
    assert len(seen(ann, events.Sprung)) == len(seen(bo, events.Sprung)) == 1
    assert (ann.me.x, ann.me.y) == (6, 0) and ann.world.corrected - corrected < 0.1


def test_everyone_sees_a_crate_break_once_and_a_latecomer_finds_it_gone(table):
    ann, bo = table.join("Ann", hotel()), table.join("Bo", hotel())
    table.run(5)
    table.place((ann, 0, 2), (bo, -8, 8))
    ann.attack(0, 5)
    table.run(2)
    late = table.join("Cy", hotel())
    table.run(2)
    assert (
        seen(ann, events.TileChanged) == seen(bo, events.TileChanged) == [events.TileChanged(0, 5, "C", ".")]
    )
    assert late.world.arena.can_walk((0, 2), (0, 8)) and not seen(late, events.TileChanged)
