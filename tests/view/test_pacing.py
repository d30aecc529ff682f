"""The loop's pace, its rest, and a screen with several pixels to a point."""

import json
import time

import pygame
import pytest

from game.view.input import pointer
from game.view.pacing import Pacer, frame_rate
from game.view.scenes.preferences import Preferences
from game.view.settings import SettingsFile


class Loop:
    """Runs the window's real loop on a clock that moves only when the loop sleeps."""

    def __init__(self, app, monkeypatch):
        self.app, self.now, self.presented = app, 1000.0, 0
        monkeypatch.setattr("game.view.app.time", self)
        monkeypatch.setattr(app, "present", self.present)

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds
        self.app.running = self.now < self.end
        time.sleep(0)

    def present(self):
        self.presented += 1

    def pictures_in(self, seconds):
        self.end, self.presented, self.app.running = self.now + seconds, 0, True
        self.app.run()
        return self.presented


@pytest.mark.parametrize(
    ("refresh_rate", "cap", "in_menu", "least", "most"),
    [
        (59, None, False, 59.94, 61),
        (144, None, False, 144, 146),
        (144, 60, False, 60, 60),
        (60, 240, False, 60, 62),
        (0, 240, False, 240, 240),
        (0, None, False, 120, 120),
        (144, None, True, 72, 73),
        (60, None, True, 60, 62),
    ],
)
def test_the_rate_is_the_displays_unless_the_cap_is_lower(refresh_rate, cap, in_menu, least, most):
    assert least <= frame_rate(refresh_rate, cap, in_menu) <= most


def test_with_vsync_no_refresh_is_missed_and_time_is_still_spared():
    pacer, refresh, work, shown = Pacer(), 1 / 59.94, 0.004, [0]
    for _ in range(600):
        shown.append(int((max(pacer.due, shown[-1] * refresh) + work) / refresh) + 1)
        pacer.plan(shown[-1] * refresh, work, frame_rate(59, None), still=False)
        assert 0.002 < pacer.spare < refresh - work
    assert shown == list(range(601))


def test_a_stall_is_not_made_up_for_with_a_burst_of_frames():
    pacer = Pacer()
    pacer.plan(5, 3, 100, still=False)
    pacer.plan(5.001, 0.001, 100, still=False)
    assert pacer.due == pytest.approx(5.01)


def test_a_menu_that_is_left_alone_rests_and_any_input_wakes_it(window, monkeypatch):
    loop, backdrop = Loop(window.app, monkeypatch), window.app.scenes[0]
    window.until(lambda: not backdrop.waiting)
    assert loop.pictures_in(0.5) > 25
    window.play(4)
    stopped_at = backdrop.world_view.world.time
    assert 2 <= loop.pictures_in(1) <= 5
    assert backdrop.world_view.world.time == stopped_at
    window.post(pygame.MOUSEMOTION, pos=(5, 5), rel=(1, 1), buttons=(0, 0, 0))
    assert loop.pictures_in(0.5) > 25
    assert backdrop.world_view.world.time > stopped_at


def test_a_fight_rests_only_while_paused_and_is_not_drawn_while_minimised(window, monkeypatch):
    window.press("Play")
    match = window.reach_match()
    window.key(pygame.K_ESCAPE)
    window.until(lambda: match.player.connection.paused)
    loop = Loop(window.app, monkeypatch)
    loop.pictures_in(0.6)
    assert loop.pictures_in(1) <= 5
    window.key(pygame.K_ESCAPE)
    window.until(lambda: not match.player.connection.paused)
    assert loop.pictures_in(1) > 110
    window.post(pygame.WINDOWMINIMIZED)
    before = match.player.world.time
    assert loop.pictures_in(1) == 0
    assert match.player.world.time > before
    window.post(pygame.WINDOWRESTORED)
    assert loop.pictures_in(0.1) > 5


class InPoints:
    """A window as SDL reports it on a Retina screen: half as large as its surface."""

    def __init__(self, window):
        self._window = window

    @property
    def size(self):
        return self._window.size[0] // 2, self._window.size[1] // 2

    def __getattr__(self, name):
        return getattr(self._window, name)


def test_on_a_retina_screen_the_pointer_is_scaled_to_pixels(open_window, monkeypatch):
    window = open_window((1280, 720))
    window.app.window = InPoints(window.app.window)
    monkeypatch.setattr(pointer, "_density", 1)  # which puts it back afterwards
    x, y = window.control("Settings").rect.center
    window.click((x // 2, y // 2))
    assert isinstance(window.top, Preferences)

    fields = []
    monkeypatch.setattr(pygame.mouse, "get_pos", lambda: (100, 50))
    monkeypatch.setattr(pygame.key, "set_text_input_rect", fields.append)
    name = window.control("Name").rect
    window.click((name.centerx // 2, name.centery // 2))
    assert pointer.position() == (200, 100)
    assert fields[-1] == pytest.approx([length / 2 for length in name], abs=0.5)


def test_a_stored_frame_cap_is_kept_until_the_display_is_chosen():
    path = SettingsFile().path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"version": 1, "frame_cap": 120}))
    file = SettingsFile()
    assert file.settings.frame_cap == 120
    file.settings.frame_cap = None
    file.save()
    again = SettingsFile()
    assert (again.settings.frame_cap, again.take_notices()) == (None, [])
