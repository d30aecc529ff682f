"""Tables, lists and required keys, which rule sets do not have."""

import tomllib
from dataclasses import dataclass
from typing import Annotated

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
