import math

import pytest

from game.view.camera import Camera

SIZES = [(960, 540), (1280, 720), (1920, 1080), (3840, 2160), (3440, 1440), (777, 1013)]


def settled(size, x, y, lead=(0, 0)):
    camera = Camera(size, (64, 64), attack_range=8)
    for _ in range(30):
        camera.follow(x, y, lead, 0.1)
    return camera


@pytest.mark.parametrize("size", SIZES)
def test_a_pixel_maps_to_the_world_and_back_exactly_even_while_shaking(size):
    camera = settled(size, 3.217, -5.871)
    camera.shake(1)
    camera.follow(3.217, -5.871, (0, 0), 0.02)
    width, height = size
    for pixel in [
        (0, 0),
        (width - 1, 0),
        (width // 2, height // 2),
        (0, height - 1),
        (width - 1, height - 1),
    ]:
        assert camera.to_screen(*camera.to_world(pixel)) == pixel


@pytest.mark.parametrize("size", SIZES)
def test_the_range_fits_on_the_screen(size):
    camera = settled(size, 2, 3)
    for dx, dy in [(8, 0), (-8, 0), (0, 8), (0, -8)]:
        x, y = camera.to_screen(2 + dx, 3 + dy)
        assert 0 <= x < size[0] and 0 <= y < size[1]


def test_a_long_range_zooms_out_but_only_so_far():
    usual, classic, absurd = (Camera((1920, 1080), (40, 40), reach).scale for reach in (8, 20, 100))
    assert usual > classic == absurd > usual / 2


def test_it_stops_near_the_arena_s_edge_with_the_fighter_in_view():
    camera = settled((1280, 720), 32, 32)
    assert all(32 < corner < 38 for corner in camera.to_world((1280, 720)))


def test_a_steadily_walking_fighter_does_not_tremble():
    camera, places = settled((1920, 1080), -15, 0), []
    for frame in range(480):
        x = -15 + 5.5 * frame / 120
        camera.follow(x, 0, (1.4, 0), 1 / 120)
        places.append(camera.to_screen(x, 0))
    assert len(set(places[-120:])) == 1


def test_a_shake_is_small_and_dies_away():
    camera = settled((1920, 1080), 0, 0)
    camera.shake(1)
    offsets = []
    for _ in range(60):
        camera.follow(0, 0, (0, 0), 1 / 60)
        offsets.append(math.dist(camera.to_screen(0, 0), (960, 540)))
    assert 3 < max(offsets) < 25
    assert offsets[-1] == 0
