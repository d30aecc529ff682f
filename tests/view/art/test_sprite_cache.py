"""What a frame draws when it has no time to make a picture, and the quick ways to draw."""

import pygame
import pytest

from game.view import palette
from game.view.art.pen import ScreenPen
from game.view.art.sprite_cache import SpriteCache
from game.view.art.tags import BAR_STEPS, Tags
from game.view.camera import Camera


@pytest.fixture
def pen():
    pygame.display.init()
    camera = Camera((640, 360), (40, 40), 8)
    return ScreenPen(pygame.Surface(camera.size), camera, SpriteCache(camera.scale), 0)


def painted(surface, colour):
    return pygame.mask.from_threshold(surface, colour, (9, 9, 9))


def test_a_like_picture_stands_in_until_there_is_time(pen):
    sprites = pen.sprites
    east = sprites.item("palm", degrees=0)
    assert sprites.item("palm", degrees=350) is east
    assert sprites.item("palm", degrees=180) is not east
    assert sprites.item("palm", palette.RED, degrees=0) is not east
    sprites.set_budget(60)
    sprites.catch_up()
    sprites.set_budget(0)
    assert sprites.item("palm", degrees=350) is not east


def test_a_shape_is_in_the_same_place_before_and_after_it_is_baked(pen):
    calls = []

    def square(pen):
        calls.append(pen)
        pen.fill(pen.place([(0, 0), (2, 0), (2, 2), (0, 2)], 0, 0), palette.RED)

    def drawn():
        pen.surface.fill("black")
        pen.baked((3, -1), square)
        return painted(pen.surface, palette.RED).get_bounding_rects()[0]

    afresh = drawn()
    pen.sprites.set_budget(60)
    pen.sprites.catch_up()
    pen.sprites.set_budget(0)
    assert tuple(drawn()) == pytest.approx(tuple(afresh), abs=1)
    assert len(calls) == 2


def test_making_a_picture_leaves_the_screen_as_it_was(pen):
    pen.surface.fill(palette.BLUE)
    pen.sprites.screen = pen.surface
    pen.sprites.item("stone-0")
    pen.sprites.shadow(0.02 + 1 / pen.camera.scale)
    assert painted(pen.surface, palette.BLUE).count() == 640 * 360


@pytest.mark.parametrize("left", [-9000, -50, 100, 600, 9000])
def test_a_tint_covers_what_of_it_is_on_the_screen(pen, left):
    area = pygame.Rect(left, -20, 100, 100)
    pen.tint([area.topleft, area.topright, area.bottomright, area.bottomleft], palette.WHITE, 128)
    seen = area.clip(pen.surface.get_rect())
    assert painted(pen.surface, (128, 128, 128)).count() == pytest.approx(seen.width * seen.height, rel=0.05)


def test_a_tint_keeps_its_colour_on_another_surface(pen):
    for _ in range(3):
        pen.surface = pygame.Surface((8, 8))
        pen.tint([(0, 0), (8, 0), (8, 8), (0, 8)], (200, 0, 100), 128)
        assert pen.surface.get_at((4, 4))[:3] == (100, 0, 50)


@pytest.mark.parametrize(("full", "draining"), [(0, 0), (1, 8), (10, 10), (13, BAR_STEPS), (BAR_STEPS, 0)])
def test_a_health_bar_is_filled_in_proportion(full, draining):
    pygame.display.init()
    bar = Tags(SpriteCache(200)).bar(full, draining, palette.RED, parts=1).surface
    row = bar.copy().subsurface(0, bar.height * 2 // 3, bar.width, 1)
    step = 184 / BAR_STEPS
    assert painted(row, palette.RED).count() == pytest.approx(full * step, abs=3)
    assert painted(row, palette.WHITE).count() == pytest.approx(max(draining - full, 0) * step, abs=3)
