"""Tables, lists, unions and required keys in TOML files."""

import tomllib
from dataclasses import dataclass, field
from typing import Annotated

import msgspec
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from game.common.files import FileError, parse_toml, read_text
from game.common.typed import plain_toml
from net.wires.schema import Range, Size


@dataclass
class Door:
    width: Annotated[float, Range(1, 3)] = 1


@dataclass
class House:
    street: str
    doors: Annotated[tuple[Door, ...], Size(2)] = ()
    tenants: tuple[str, ...] = ()


def test_tables_and_lists_fill_dataclasses_and_tuples():
    text = "Street = 'Plum'\ntenants = ['Li']\n[[doors]]\nwidth = 2\n[[doors]]"
    assert parse_toml(House, text, "house") == House("Plum", (Door(2), Door(1)), ("Li",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "house: the key 'street' is missing"),
        ("tenants = 'Li'", "house, line 1: tenants must be a list in [brackets]"),
        ("tenants = [1]", "house, line 1: tenants must be text in quotes"),
        ("doors = [1]", "house, line 1: each of the doors must be a table under a line [[doors]]"),
        ("[doors]", "house, line 1: each of the doors must be a table under a line [[doors]]"),
        ("doors = [{}, {}, {}]", "house, line 1: the length of doors must be from 0 to 2"),
        ("[[doors]]\nwidth = 4", "house, line 2: in [[doors]] number 1, width must be from 1 to 3, not 4"),
        (
            "[[doors]]\nwidth = 1\n[[doors]]\nwidth = 4",
            "house, line 4: in [[doors]] number 2, width must be from 1 to 3, not 4",
        ),
    ],
)
def test_an_error_gives_the_line_and_the_cause(text, message):
    with pytest.raises(FileError) as error:
        parse_toml(House, text, "house")
    assert str(error.value) == message


def test_the_size_limit_counts_characters_after_the_mark_and_line_ends(tmp_path):
    path = tmp_path / "file"
    path.write_bytes("\ufeff竹\r\n林".encode())
    assert read_text(path, 3) == "竹\n林"
    with pytest.raises(FileError, match="longer than the limit of 2 characters"):
        read_text(path, 2)


QUOTES = st.sampled_from(['"', "'", '"' * 3, "'" * 3])
PIECES = st.lists(st.sampled_from([*"“”‘’＂＃#＝，　\"'\n", "\\\\", '\\"', "= True"]), max_size=5).map(
    "".join
)


@settings(max_examples=300)
@given(QUOTES, PIECES, PIECES)
@example('"' * 3, '“a”\n＝"', "it's “")
def test_valid_toml_is_left_as_it_is(quote, inside, comment):
    text = f"a = {quote}{inside}{quote} #{comment}\nb = ['，', {quote}{inside}{quote}]"
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        assert plain_toml(text).count("\n") == text.count("\n")
    else:
        assert tomllib.loads(plain_toml(text)) == table


class Part(msgspec.Struct, frozen=True, tag_field="kind"):
    delay: Annotated[float, Range(0, 2)] = 0


class Projectile(Part, frozen=True, tag="projectile", kw_only=True):
    speed: Annotated[int, Range(1, 50)]


class Blast(Part, frozen=True, tag="blast"):
    radius: float = 1


class Attack(msgspec.Struct, frozen=True):
    parts: Annotated[tuple[Projectile | Blast, ...], Size(3, 1)]
    damage: Annotated[int, Range(0, 100)] | None = None


class Character(msgspec.Struct, frozen=True):
    attack: Attack
    skill: Attack | None = None


@dataclass(frozen=True)
class Cast:
    character: Annotated[dict[Annotated[str, Size(8, 1)], Character], Size(2)] = field(default_factory=dict)


CAST = """\
[character.monk.attack]
damage = 10
parts = [{kind = "blast"}]

[character.archer.attack]
damage = 20
parts = [
    {kind = "projectile", speed = 9},
    {kind = "projectile", speed = 8, delay = 0.5},
]

[character.archer.skill]
parts = [{kind = "blast", radius = 2}]
"""
ARCHERS_PART = "in [[character.archer.attack.parts]] number 2, "


@pytest.mark.parametrize("text", [CAST, CAST.upper(), CAST.replace("=", "＝").replace(",", "，")])
def test_named_tables_tagged_unions_and_optional_tables_fill_structs(text):
    arrows = Projectile(speed=9), Projectile(speed=8, delay=0.5)
    assert parse_toml(Cast, text, "cast").character == {
        "monk": Character(Attack((Blast(),), 10)),
        "archer": Character(Attack(arrows, 20), Attack((Blast(radius=2),))),
    }


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("20", "200", 6, "in [character.archer.attack], damage must be from 0 to 100, not 200"),
        ("10", "true", 2, "in [character.monk.attack], damage must be a whole number"),
        ("r.skill", "r.skil", 12, "in [character.archer], unknown key 'skil'; did you mean 'skill'?"),
        ("speed = 8", "speed = 80", 9, ARCHERS_PART + "speed must be from 1 to 50, not 80"),
        ("speed = 8", "sped = 8", 9, ARCHERS_PART + "unknown key 'sped'; did you mean 'speed'?"),
        ("speed = 8, ", "", 9, ARCHERS_PART + "the key 'speed' is missing"),
        ('kind = "projectile", speed = 8', "speed = 8", 9, ARCHERS_PART + "the key 'kind' is missing"),
        (
            'ile", speed = 8',
            'il"',
            9,
            ARCHERS_PART + "kind cannot be 'projectil'; did you mean 'projectile'?",
        ),
        ("= 2}", "= nan}", 13, "in [[character.archer.skill.parts]] number 1, radius must be a number"),
        ('parts = [{kind = "blast"}]', "", 1, "in [character.monk.attack], the key 'parts' is missing"),
        ('{kind = "blast"}', "", 3, "in [character.monk.attack], the length of parts must be from 1 to 3"),
        ("archer.skill", "Archer.skill", 12, "in [character], archer is given twice"),
        ("monk", "abbot_of_all", 1, "in [character], the length of abbot_of_all must be from 1 to 8"),
        (
            "[character.archer.skill]\nparts",
            "[character.archer]\nskill",
            13,
            "in [character.archer], skill must be a [table]",
        ),
    ],
)
def test_an_error_in_a_nested_table_gives_the_path_the_line_and_the_cause(old, new, line, cause):
    with pytest.raises(FileError) as error:
        parse_toml(Cast, CAST.replace(old, new), "cast")
    assert str(error.value) == f"cast, line {line}: {cause}"
