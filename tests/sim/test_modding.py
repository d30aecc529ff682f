"""docs/modding.md is true as printed."""

import dataclasses
import enum
import re
import typing
from pathlib import Path

import pytest

from game.common.files import FileError
from game.sim.arena.grid import TILES
from game.sim.catalogue import load_arena, load_rules
from game.sim.rules_file import RuleSet, parse_rules
from net.wires.schema import Size
from tests.support.bouts import winner

PAGE = (Path(__file__).parents[2] / "docs" / "modding.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("duel.toml").write_text(BLOCKS["toml"])
    Path("pond.txt").write_text(BLOCKS["text"])


def test_the_examples_load_and_bots_play_them_to_a_win():
    assert (load_rules("duel.toml").name, load_arena("pond.txt").name) == ("duel", "Carp Pond")
    assert winner("duel.toml", "pond.txt", ("hard", "easy"), 1, seed=1) == 0


def test_the_mistakes_read_as_printed():
    Path("duel.toml").write_text(BLOCKS["toml"].replace("damage", "damge"))
    Path("pond.txt").write_text(BLOCKS["text"].replace(",~~~~,.....2", ",~~H~,.....2"))
    for load, printed in zip((load_rules, load_arena), BLOCKS["console"].splitlines(), strict=True):
        with pytest.raises(FileError) as refusal:
            load(printed.partition(",")[0])
        assert str(refusal.value) == printed


def allowed(hint):
    if hint is bool:
        return "true, false"
    if isinstance(hint, enum.EnumType):
        return ", ".join(hint)
    kind, bounds = typing.get_args(hint)
    if isinstance(bounds, Size):
        return f"{bounds.least} to {bounds.most} characters"
    return f"{bounds.low} to {bounds.high}" + (", whole" if kind is int else "")


def test_every_key_is_listed_with_its_default_and_range():
    rows = re.findall(r"^\| `(\w+)` \| `(.+?)` \| (.+?) \| .+ \|$", PAGE, re.MULTILINE)
    keys = {field.name: allowed(field.type) for field in dataclasses.fields(RuleSet) if field.name != "text"}
    assert {key: bounds for key, _, bounds in rows} == keys
    assert parse_rules("\n".join(f"{key} = {default}" for key, default, _ in rows)) == RuleSet()


def test_every_tile_is_listed():
    assert sorted(re.findall(r"^\| `(.)` \|", PAGE, re.MULTILINE)) == sorted(TILES)
