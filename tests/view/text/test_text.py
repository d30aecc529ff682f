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
    assert text.line_height(18) <= text.render(anything, 18).get_height() < 3 * text.line_height(18)


def ink(picture):
    return pixels(picture.subsurface(picture.get_bounding_rect()))


@pytest.mark.parametrize("size", [11, 13, 20, 44])
@pytest.mark.parametrize(
    "word", ["علي", "في", "إ", "عجخ", "أَّ", "ẤẪỄ", "Ẩg", "ÅÉ", "ךןקֻ", "ყჭ", "gjpqy", "赢"]
)
def test_glyphs_are_drawn_whole(word, size):
    font = fonts.font(fonts.typeface_of(word[0]), size, right_to_left=bidi.is_right_to_left(word))
    whole = ink(font.render(word, True, (255, 255, 255)))
    assert ink(text.draw(word, size, (255, 255, 255))) == whole
    outlined = text.draw(word, size, (255, 255, 255), (0, 0, 0)).get_bounding_rect()
    assert outlined.height >= whole[0][1] + 2 * round(size / 11) - 1


@pytest.mark.parametrize("outline", [None, (0, 0, 0)])
@pytest.mark.parametrize("tall", ["علي", "Ẫ"])
@pytest.mark.parametrize("size", [11, 13, 20])
def test_a_tall_glyph_moves_nothing_else_in_its_line(tall, size, outline):
    def on_screen(line):
        screen, picture = pygame.Surface((3 * size, 100)), text.render(line, size, outline=outline)
        screen.blit(picture, picture.get_rect(midleft=(0, 50)))
        return pixels(screen)

    assert on_screen(f"Hg 乱斗 Li {tall}") == on_screen("Hg 乱斗 Li")


@pytest.mark.parametrize("size", [10, 13, 16, 34])
def test_english_and_chinese_keep_to_the_line_height(size):
    assert text.render("The quick jog, 大乱斗。", size).get_height() == text.line_height(size)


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
