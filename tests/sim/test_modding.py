"""docs/modding.md and docs/characters.md are true as printed."""

import dataclasses
import enum
import inspect
import random
import re
import tomllib
import typing
from pathlib import Path

import msgspec
import pytest

from game.common.files import FileError
from game.sim.arena.tiles import TILES
from game.sim.catalogue import load_arena, load_rules
from game.sim.combat.characters import Ability, Character, Enemy, Impact, Part
from game.sim.modes.waves import plan
from game.sim.rules_file import RuleSet, parse_rules
from net.wires.schema import Size
from tests.support.bouts import winner
from tests.support.dojo import Dojo

PAGE = (Path(__file__).parents[2] / "docs" / "modding.md").read_text(encoding="utf-8")
CHARACTERS = (Path(__file__).parents[2] / "docs" / "characters.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
CHARACTER_EXAMPLES = re.findall(r"```toml\n(.*?)```", CHARACTERS, re.DOTALL)


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("duel.toml").write_text(BLOCKS["toml"])
    Path("pond.txt").write_text(BLOCKS["text"])


def test_the_examples_load_and_bots_play_them_to_a_win():
    assert (load_rules("duel.toml").name, load_arena("pond.txt").name) == ("duel", "Carp Pond")
    assert winner("duel.toml", "pond.txt", ("hard", "easy"), 1, seed=1) == 0


def test_the_mistakes_read_as_printed():
    Path("duel.toml").write_text(BLOCKS["toml"].replace("cooldown", "cooldwn"))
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


def keys_in(page):
    return re.findall(r"^\| `(\w+)` \| `(.+?)` \| (.+?) \|.*\|$", page, re.MULTILINE)


def section(heading):
    return CHARACTERS.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def test_every_key_is_listed_with_its_default_and_range():
    rows = keys_in(PAGE.partition("## Arenas")[0])
    fields = [field for field in dataclasses.fields(RuleSet) if field.metadata.get("in_file", True)]
    keys = {
        field.name: allowed(field.type)
        for field in fields
        if field.name not in ("character", "characters", "enemy", "enemies", "arenas")
    }
    assert {key: bounds for key, _, bounds in rows} == keys
    defaults = tomllib.loads("\n".join(f"{key} = {default}" for key, default, _ in rows))
    assert defaults == {key: getattr(RuleSet(), key) for key in keys}


@pytest.mark.parametrize("kind", [Character, Enemy, Ability, Impact, *typing.get_args(Part)])
def test_every_key_of_a_character_is_listed_with_its_default_and_range(kind):
    rows = keys_in(section("Your own enemy" if kind is Enemy else kind.__name__))
    tables = ("attack", "skill", "special", "parts", "name" * (kind is Character))
    hints = {key: hint for key, hint in inspect.get_annotations(kind).items() if key not in tables}
    assert {key: bounds for key, _, bounds in rows} == {key: allowed(hint) for key, hint in hints.items()}
    defaults = {field.name: field.default for field in msgspec.structs.fields(kind) if field.name in hints}
    assert tomllib.loads("\n".join(f"{key} = {default}" for key, default, _ in rows)) == defaults


def test_the_seventh_character_takes_twenty_lines_and_fights():
    text = CHARACTER_EXAMPLES[0]
    dojo = Dojo(text)
    archer, monk = dojo.enter_as(archer=(0, 0), monk=(9, 0))
    dojo.wait(1500)
    dojo.attack(archer, 9, 0)
    dojo.wait(1000)
    assert (len(dojo.rules.playable), monk.character.health - monk.hp, archer.hp) == (7, 20, 85)
    assert text.count("\n") <= 20


def test_the_changed_monk_fights_with_the_new_numbers():
    dojo = Dojo(CHARACTER_EXAMPLES[1])
    monk, panda = dojo.enter_as(monk=(0, 0), panda=(5, 0))
    dojo.wait(1500)
    dojo.attack(monk, 5, 0)
    dojo.wait(1000)
    assert (monk.hp, panda.character.health - panda.hp, monk.character.skill.cooldown) == (200, 30, 1)


def test_the_new_enemy_comes_in_its_first_wave():
    squad = plan.squads_of(parse_rules(CHARACTER_EXAMPLES[2]), 2, 1, random.Random(1))[0]
    assert (squad.kind.name, squad.size) == ("biter", 4)


def test_the_art_that_is_listed_is_that_of_the_built_in_parts():
    listed = re.findall(r"`([\w-]+)`", "".join(re.findall(r"^\| .*", section("Art"), re.MULTILINE)[2:]))
    abilities = [each.ability(slot) for each in load_rules("waves").cast for slot in range(3)]
    assert set(listed) == {part.art for each in abilities if each for part in each.parts} - {""}


def test_every_tile_is_listed():
    cells = re.findall(r"^\| ((?:`.` )+)\|", PAGE, re.MULTILINE)
    assert sorted(re.findall(r"`(.)`", "".join(cells))) == sorted(TILES)
