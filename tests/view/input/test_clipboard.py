import pygame
import pytest

from game.view.input import clipboard


@pytest.fixture(autouse=True)
def display():
    pygame.display.init()


def held(*_text):
    raise pygame.error("Couldn't open clipboard: Access is denied.")


def test_what_is_copied_can_be_pasted():
    assert clipboard.copy("鲤鱼池 łş")
    assert clipboard.paste() == "鲤鱼池 łş"


def test_a_clipboard_that_another_program_holds_gives_and_takes_nothing(monkeypatch):
    monkeypatch.setattr(pygame.scrap, "put_text", held)
    monkeypatch.setattr(pygame.scrap, "get_text", held)
    assert (clipboard.copy("x"), clipboard.paste()) == (False, "")


def test_bytes_that_are_not_utf_8_paste_as_nothing(monkeypatch):
    monkeypatch.setattr(pygame.scrap, "get_text", "你好".encode("gbk").decode)
    assert clipboard.paste() == ""


@pytest.mark.parametrize("text", ["a\0b", "\ud800"])
def test_text_that_the_system_cannot_hold_is_not_copied(text):
    assert not clipboard.copy(text)
