"""The built-in arenas as release 0.1.0 had them. A version 1 rule set must still play on just these."""

from pathlib import Path

import pytest

from game.sim.arena.file import parse_arena
from game.sim.catalogue import Rotation, load_arena
from game.sim.match import Match

RELEASED = Path(__file__).parent / "arenas-1"


@pytest.mark.parametrize("name", ["temple", "bamboo", "market", "lake"])
def test_a_version_1_rule_set_plays_on_the_released_arena(name, tmp_path):
    (tmp_path / "old.toml").write_text("version = 1\n")
    played = Match(Rotation([str(tmp_path / "old.toml")], [name]), 1, running=True).world.arena
    released = parse_arena((RELEASED / f"{name}.txt").read_text(encoding="utf-8"))
    assert (played.name, played.theme, played.rows) == (released.name, released.theme, released.rows)
    assert load_arena(name).has_terrain and not played.has_terrain
