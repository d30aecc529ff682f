import dataclasses
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.common.files import FileError
from game.common.folders import ASSETS
from game.sim.arena.file import parse_arena
from game.sim.arena.tiles import TILES
from game.sim.catalogue import ARENAS, RULE_SETS, Rotation, load_arena, load_rules
from game.sim.rules_file import RuleSet, parse_rules
from tests.support.dojo import Dojo

OPEN = ["S......."] + ["........"] * 7

SAVED_AS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "spaces": lambda text: "  " + text.replace("\n", " \t\n  "),
    "full-width spaces": lambda text: "\u3000" + text.replace("\n", "\u3000\u00a0\n\u3000"),
    "full-width signs": lambda text: text.translate(str.maketrans(":=#,.~_", "：＝＃，。～＿")),
    "full-width digits": lambda text: text.translate(str.maketrans("0123456789", "０１２３４５６７８９")),
    "curly quotes": lambda text: re.sub('"(.*)"', r"“\1”", text),
    "one curly quote": lambda text: re.sub('"(.*)"', r'"\1”', text),
    "single curly quotes": lambda text: re.sub('"(.*)"', r"‘\1’", text),
    "pasted": lambda text: text.replace("\n", "\n\u200b"),
    "version as text": lambda text: re.sub("(version.*)1", r'\1"1"', text),
    "version 1.0": lambda text: re.sub("(version.*)1", r"\g<1>1.0", text),
    "False and 3.0": lambda text: text.replace("false", "False").replace("goal", "damage = 25.0\ngoal"),
    "no last line end": str.rstrip,
}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "my file"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return str(path)

    return save


def refusal(load, path):
    with pytest.raises(FileError) as error:
        load(path)
    assert str(error.value).startswith(path)
    return str(error.value).removeprefix(path)


def test_the_built_in_files_load_by_name_in_any_case():
    assert [load_rules(mode.upper()).name for mode in RULE_SETS] == list(RULE_SETS)
    assert [load_arena(arena.title()).text for arena in ARENAS] == [
        load_arena(arena).text for arena in ARENAS
    ]


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them_load_the_same(saved, form):
    rules, arena = load_rules("classic"), load_arena("lake")
    assert load_rules(saved(SAVED_AS[form](rules.text))) == rules
    assert load_arena(saved(SAVED_AS[form]((ASSETS / "arenas/lake.txt").read_text()))).text == arena.text


def test_letter_case_does_not_matter(saved):
    assert load_rules(saved('GOAL = "Survival"\nDamage = 5')) == parse_rules('goal = "survival"\ndamage = 5')
    arena = load_arena("lake")
    loaded = load_arena(saved(arena.text.swapcase()))
    assert (loaded.theme, loaded.rows) == (arena.theme, arena.rows)


@pytest.mark.parametrize("line", ["name：鲤鱼池：１", "ＮＡＭＥ　:　鲤鱼池：１", "name ＝ “鲤鱼池：１”"])
def test_a_name_keeps_its_own_full_width_signs(saved, line):
    assert load_arena(saved("\n".join([line, *OPEN]))).name == "鲤鱼池：１"
    assert load_rules(saved("name ＝ “鲤鱼池：１” ＃ “注”")).name == "鲤鱼池：１"


def test_words_typed_in_full_width_are_understood(saved):
    path = saved('goal = "ｓｕｒｖｉｖａｌ"\narena = "ｌａｋｅ　"')
    rules, arena = next(iter(Rotation([path])))
    assert (rules.goal, arena.theme) == ("survival", "lake")


def test_names_in_files_are_plain_text(saved):
    assert load_rules(saved(r'name = "a\n\u001b\u202eb"')).name == "a b"
    assert load_arena(saved("\n".join(["name: 竹\x1b林: 2", *OPEN]))).name == "竹林: 2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", ": is empty"),
        ("\nspeed = 3", ", line 2: unknown key 'speed'; did you mean 'walk_speed'?"),
        ("text = 'x'", ", line 1: unknown key 'text'"),
        ("[rules]\ndamage = 1", ", line 1: unknown key 'rules'"),
        ("walk_speed = 21", ", line 1: walk_speed must be from 0.5 to 20, not 21"),
        ("walk_speed = nan", ", line 1: walk_speed must be from 0.5 to 20, not nan"),
        ("walk_speed = '3'", ", line 1: walk_speed must be a number"),
        ("damage = 2.5", ", line 1: damage must be a whole number"),
        ("damage = true", ", line 1: damage must be a whole number"),
        ("teams = 1", ", line 1: teams must be true or false"),
        ("goal = 'survive'", ", line 1: goal cannot be 'survive'; did you mean 'survival'?"),
        ("goal = 3", ", line 1: goal must be text in quotes; the choices are endless, "),
        ("name = ''", ", line 1: the length of name must be from 1 to 24"),
        ("damage = 1\nDAMAGE = 2", ", line 2: damage is given twice"),
        ("version = 3", ", line 1: this Brawl reads versions 1 to 2, not 3"),
        ("version = 2\ndamage = 5", ", line 2: damage belongs to a character in version 2"),
        ("parry_time = 0.3", ", line 1: parry_time needs version = 2"),
        (
            "version = 2\ncharacters = ['Pandaa']",
            ", line 2: there is no character 'pandaa'; did you mean 'panda'",
        ),
        (
            "version = 2\n[character.a.attack]\nparts = [{kind = 'arc', heal = 5}]",
            ", line 2: in the attack of a, only an area can heal",
        ),
        ("version = 2\n[character.a.attack]\nparts = [{kind = 'ray'}]", ", line 3: "),
        ("version = 0", ", line 1: version must be a whole number, such as 2, not '0'"),
        ("version = true", ", line 1: version must be a whole number"),
        ("version = '3'", ", line 1: this Brawl reads versions 1 to 2, not 3"),
        ("\n　damage　＝　２０００", ", line 2: damage must be from 0 to 1000, not 2000"),
        ("damage = “5”", ", line 1: damage must be a whole number, without quotes"),
        ("new_key = 1\nversion = 3", ", line 2: this Brawl reads versions 1 to 2, not 3"),
        ("\nWind_Up = 0.6", ", line 2: wind_up must be shorter than attack_time"),
        ("dash_time = 1\ndash_cooldown = 0.5", ", line 1: dash_time must not be longer than dash_cooldown"),
        ("arena = 'lakes'", ", line 1: arena cannot be 'lakes'; did you mean 'lake'?"),
        ("\ndamage 5", ": is not valid TOML: Expected '=' after a key in a key/value pair (at line 2"),
        pytest.param("a = " + "[\n" * 7000, ": is nested too deeply", id="deep"),
        pytest.param("a." * 7000 + "a = 1", ", line 1: is longer than the limit of 1,000", id="long line"),
        pytest.param("#\n" * 8001, ": is longer than the limit of 16,000 characters", id="long file"),
        pytest.param("damage = 5".encode("utf-16"), ": is not UTF-8 text", id="UTF-16"),
    ],
)
def test_a_wrong_rule_set_names_file_place_and_cause(saved, text, message):
    assert refusal(load_rules, saved(text)).startswith(message)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], ": the grid has 0 rows, but needs at least 8"),
        (["........"] * 8, ": there is no spawn"),
        (["them: lake", *OPEN], ", line 1: unknown key 'them'; did you mean 'theme'?"),
        (["theme: lakes", *OPEN], ", line 1: unknown theme 'lakes'; did you mean 'lake'?"),
        (["version: 3", *OPEN], ", line 1: this Brawl reads versions 1 to 2, not 3; update"),
        (["version: one", *OPEN], ", line 1: version must be a whole number, such as 2, not 'one'"),
        (["名字：鲤鱼池", *OPEN], ", line 1: unknown key '名字'"),
        (["name 鲤鱼池", *OPEN], ", line 1: name needs a colon after it"),
        ([*OPEN, "Theme：lake"], ", line 9: theme must come before the grid"),
        (["name: a", "name: b", *OPEN], ", line 2: name is given twice"),
        ([*OPEN, "", "  ...q...."], ", line 10, column 6: 'q' is no tile"),
        ([*OPEN, "......."], ", line 9: this row has 7 tiles, but the first has 8"),
        (["version: 1", *OPEN, "..x...K."], ", line 10, column 3: the tile 'x' came with version 2; if you"),
        (["version: 1", "theme: peak", *OPEN], ": the theme 'peak' came with version 2; if you mean it"),
        (["\t".join(row) for row in OPEN], ", line 1, column 2: '\\t' is no tile; take out the tabs"),
        (["# My arena", *OPEN], ", line 1, column 2: ' ' is no tile; a row has no spaces and no comment"),
        ([*OPEN, "…#...."], ", line 9, column 1: '…' is no tile; a word processor may have turned"),
        ([*OPEN, "…….."], ", line 9: this row has 3 tiles, but the first has 8; a word processor"),
        (["S......"] * 8, ", line 1: a row must have 8 to 64 tiles, not 7"),
        (["S" * 65] * 8, ", line 1: a row must have 8 to 64 tiles, not 65"),
        (["S" * 8] * 65, ", line 65: the grid has more than the limit of 64 rows"),
        (["S" * 8] + ["H" * 8] * 9, ", line 10, column 1: there are 72 pickups; the limit is 64"),
        ([*OPEN, "......#.", ".......#", "......#S"], ", line 11, column 8: this spawn is walled off"),
        ([*OPEN, "~~~~~~~~", "..H....."], ", line 10, column 3: this pickup is walled off"),
        (["." * 20_000], ": is longer than the limit of 16,000 characters"),
    ],
)
def test_a_wrong_arena_names_file_place_and_cause(saved, lines, message):
    assert refusal(load_arena, saved("\n".join(lines))).startswith(message)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("damage：5", "write key = value"),
        ("name = 决斗", "text needs quotes"),
        (r'name = "C:\Users"', "single quotes"),
        (r'name = "C:\games"', "single quotes"),
        ("damage = 1\ndamage = 2", "given twice"),
        ("damage = 5\r\n".encode("utf-16"), "UTF-16"),
        (b"version = 1\r\n" + "damage = 5\r\n".encode("utf-16-le"), "UTF-16"),
        ('name = "决斗"'.encode("gbk"), "GBK"),
    ],
)
def test_what_is_no_toml_comes_with_its_likely_cause(saved, content, cause):
    assert cause in refusal(load_rules, saved(content))


@pytest.mark.parametrize("header", [[], ["version: 2"]])
def test_the_newer_tiles_load_unless_the_file_says_that_it_is_version_1(saved, header):
    assert load_arena(saved("\n".join([*header, *OPEN, "..x...K."]))).rows[-1] == "..X...K."


def test_the_largest_arena_loads(saved):
    arena = load_arena(saved("\n".join(["H" * 64] + ["S" * 64] * 63)))
    assert (arena.width, arena.height, len(arena.pickups)) == (64, 64, 64)


def test_a_name_that_is_no_file_gets_a_hint(tmp_path):
    assert refusal(load_rules, "team") == ": no such file, and no built-in mode; did you mean 'teams'?"
    assert refusal(load_arena, str(tmp_path)).startswith(": cannot be read")


@pytest.mark.parametrize("name", ["", "x" * 5000, "a\0b"], ids=["empty", "too long", "NUL"])
def test_a_name_that_no_file_can_have_is_refused(name):
    assert refusal(load_arena, name).startswith(": no such file")


def plays(rules, arena):
    dojo = Dojo(rules, arena)
    first, second = dojo.enter(None, None)
    has_room = arena.has_room_at(*dojo.where(first)) and arena.has_room_at(*dojo.where(second))
    dojo.walk(first, dojo.where(second))
    dojo.dash(second, 0, 0)
    dojo.attack(second, *dojo.where(first))
    dojo.wait(200)
    return has_room and dojo.world.arena.text in (arena.text, arena.inert.text)


keys = st.sampled_from([field.name for field in dataclasses.fields(RuleSet)])
values = st.one_of(
    st.integers(0, 3),
    st.floats(),
    st.text(max_size=8).map(repr),
    st.sampled_from(["true", "'survival'", "[1]", "{a = 1}", "1979-05-27", "0x" + "f" * 900]),
)
rule_texts = st.dictionaries(keys, values, max_size=2).map(
    lambda table: "\n".join(f"{k} = {v}" for k, v in table.items())
)


@given(rule_texts | st.text())
def test_any_text_is_a_playable_rule_set_or_a_clear_error(text):
    try:
        parse_rules(text)
    except FileError as error:
        assert str(error).startswith("the rule set") and str(error).isprintable()
    else:
        assert plays(text, load_arena("temple"))


rows = st.text("........" + TILES, min_size=8, max_size=8)
headers = st.tuples(st.sampled_from(["name", "theme", "version"]), st.text()).map(": ".join)
grids = st.tuples(st.lists(headers, max_size=1), st.lists(rows, min_size=8, max_size=9))


@given(grids.map(lambda parts: "\n".join(parts[0] + parts[1])) | st.text())
def test_any_text_is_a_playable_arena_or_a_clear_error(text):
    try:
        arena = parse_arena(text)
    except FileError as error:
        assert str(error).startswith("the arena") and str(error).isprintable()
    else:
        assert plays("deathmatch", arena)
