import pygame
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.view import text
from game.view.text import bidi, fonts


def pixels(picture):
    return picture.get_size(), pygame.image.tobytes(picture, "RGBA")


def test_the_typeface_is_found_and_draws_chinese():
    assert fonts.path().is_file()
    assert pixels(text.render("乱", 20)) != pixels(text.render("斗", 20))


@pytest.mark.parametrize("invisible", ["", "\0", "\u200b", "\u0301", "\ud800", "\n"])
def test_invisible_text_draws_nothing(invisible):
    assert text.render(invisible, 20, outline=(0, 0, 0)).get_bounding_rect().size == (0, 0)
    assert pixels(text.render(invisible + "Li", 20)) == pixels(text.render("Li", 20))


@given(st.text(st.characters(), max_size=40))
def test_any_text_makes_one_line(anything):
    assert text.render(anything, 18).get_height() == text.line_height(18)


def test_the_outline_surrounds_the_letters():
    plain = text.render("Ág", 44).get_bounding_rect()
    outlined = text.render("Ág", 44, outline=(0, 0, 0)).get_bounding_rect()
    assert outlined.width == pytest.approx(plain.width + 8, abs=1)
    assert outlined.height == pytest.approx(plain.height + 8, abs=1)


@pytest.mark.parametrize("line", ["a few short words " * 6, "大乱斗，真好玩。" * 9, "W" * 90])
def test_wrapping_and_fitting_keep_to_their_room(line):
    lines = text.wrap(line, 16, 150, indent=60)
    assert "".join(lines).replace(" ", "") == line.replace(" ", "")
    assert text.width(lines[0], 16) <= 90
    assert all(text.width(each, 16) <= 150 and each[0] not in "，。" for each in lines)
    cut = text.fit(line, 16, 150)
    assert cut.endswith("...")
    assert 120 < text.width(cut, 16) <= 150


def test_text_still_draws_after_pygame_restarts():
    before = text.width("again", 21)
    pygame.quit()
    assert text.width("again", 21) == before


@pytest.mark.parametrize("letters", ["한글", "بش", "שא", "łż", "şğ", "їґ", "άώ", "ễư", "აბ"])
def test_each_script_has_letters_of_its_own(letters):
    assert all(map(fonts.typeface_of, letters))
    assert len({pixels(text.render(letter, 20)) for letter in letters + "ก"}) == 3


def test_a_missing_glyph_is_known_to_be_missing():
    assert fonts.typeface_of("ก") is None


def test_arabic_letters_join():
    assert text.width("ببب", 40) < 2 * text.width("ب", 40)


def test_hebrew_is_drawn_from_the_right():
    word, last = text.render("שו", 40), text.render("ו", 40)
    assert pixels(word.subsurface(last.get_rect())) == pixels(last)


@pytest.mark.parametrize(
    ("line", "seen"),
    [("ab אב 12 גד!", "ab דג 12 בא!"), ("אב cd 3.5!", "!cd 3.5 בא"), ("אב c(d)", "c(d) בא")],
)
def test_mixed_directions_are_ordered(line, seen):
    assert "".join(line[index] for index in bidi.visual_order(bidi.levels(line))) == seen
