import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.common.text import NAME_LIMIT, clean, distinct, skeleton


@pytest.mark.parametrize(
    "text", ["小龙", "Nguyễn Thị", "น้ำ", "हिन्दी", "Zoë 🥋", "<b>", "<img src=x>", 'it\'s "x"']
)
def test_ordinary_text_and_markup_stay_as_they_are(text):
    assert clean(text, NAME_LIMIT) == text


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("  Li \t Wei\r\n", "Li Wei"),
        ("a\nb\u2028c\x85d", "a b c d"),
        ("a\0b\x1b[31m", "ab[31m"),
        ("Li\u200b\u202e\ufeff\ud800", "Li"),
        ("e\u0301", "é"),
        ("x" + "\u0316" * 50, "x\u0316\u0316"),
        ("a" * 15 + " b", "a" * 15),
    ],
)
def test_text_becomes_one_visible_line(text, cleaned):
    assert clean(text, NAME_LIMIT) == cleaned


@pytest.mark.parametrize(
    "text", ["", " ", "\0", "\u200b", "\u0301", " \u0301", "\u3164", "\u2800", "\ufe0f", "\u3000"]
)
def test_text_with_nothing_visible_is_empty(text):
    assert clean(text) == ""


@given(
    st.text(st.characters() | st.characters(categories=["Mn", "Mc", "Cf", "Zs", "Cs"])), st.integers(1, 30)
)
def test_clean_text_is_printable_within_the_limit_and_stays_as_it_is(text, limit):
    cleaned = clean(text, limit)
    assert len(cleaned) <= limit and cleaned.isprintable()
    assert clean(cleaned, limit) == cleaned == unicodedata.normalize("NFC", cleaned)


@pytest.mark.parametrize(
    "twin",
    ["Milo", "MILO", "Mi1o", "MiI0", "Mi lo", "Mílo", "Ｍｉｌｏ", "Міlо", "Μilο", "rnilo", "Mi\u200blo"],
)
def test_a_look_alike_name_is_numbered(twin):
    name = clean(twin, NAME_LIMIT)
    assert distinct(name, ["Milo"]) == f"{name} 2"


@pytest.mark.parametrize(("name", "other"), [("Milo", "Mila"), ("小龙", "小虎"), ("Bot 2", "Bot 3")])
def test_different_names_are_left_alone(name, other):
    assert distinct(name, [other]) == name


@pytest.mark.parametrize("name", ["Li", "x" * NAME_LIMIT, "abcdefghijklm op"])
def test_numbered_names_fit_and_all_differ(name):
    names = []
    for _ in range(30):
        names.append(distinct(name, names))
    assert len(set(map(skeleton, names))) == 30
    assert names == [clean(name, NAME_LIMIT) for name in names]


@pytest.mark.parametrize(
    "names",
    ["Ivy ivy lvy Iνy IVY", "Jo-Jo Jo‑Jo Jo–Jo", "Вова вова ВОВА Boba", "Ned Νed", "Bob Bօb 𝐁ob", "力 カ"],
)
def test_unicodes_confusables_share_a_skeleton_in_any_case(names):
    assert len(set(map(skeleton, names.split()))) == 1


@pytest.mark.parametrize("names", ["Ivy Iny Ivu", "かき がき", "Hùng Hưng", "Май Маи", "ปา ป่า", "민수 민서"])
def test_names_that_readers_tell_apart_stay_apart(names):
    assert len(set(map(skeleton, names.split()))) == len(names.split())
