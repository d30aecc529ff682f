import pygame

from game.view.scenes.preferences import Preferences
from game.view.scenes.title import Title


def test_a_button_acts_only_when_it_is_both_pressed_and_released(window):
    inside, outside = window.control("Settings").rect.center, (600, 5)
    for down, up, button in ((inside, outside, 1), (outside, inside, 1), (inside, inside, 3)):
        window.post(pygame.MOUSEBUTTONDOWN, pos=down, button=button)
        window.post(pygame.MOUSEBUTTONUP, pos=up, button=button)
        window.update()
        assert isinstance(window.top, Title)
    window.click(inside)
    assert isinstance(window.top, Preferences)


def test_a_button_lights_up_under_the_pointer_and_darkens_while_held(window, monkeypatch):
    rect = window.control("Settings").rect
    spot = rect.left + 8, rect.centery + 3

    def brightness():
        window.update()
        return sum(window.app.surface.get_at(spot)[:3])

    at_rest = brightness()
    monkeypatch.setattr(pygame.mouse, "get_pos", lambda: spot)
    assert brightness() > at_rest
    window.post(pygame.MOUSEBUTTONDOWN, pos=spot, button=1)
    assert brightness() < at_rest
