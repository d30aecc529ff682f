"""The scenery follows changed tiles, by repainting only what they touch."""

import random

import pygame
import pytest

from game.sim.arena.file import THEMES
from game.sim.arena.grid import Arena
from game.sim.arena.tiles import TILES
from game.view.art.ground import Ground
from game.view.art.scenery import Scenery
from game.view.art.shafts import with_shafts
from game.view.art.sprite_cache import SpriteCache
from game.view.camera import Camera

SIZE = (420, 288)  # 28 by 24 tiles, which shows the surroundings too


class Easel:
    def __init__(self, rows, theme="temple"):
        pygame.display.init()
        self.arena = Arena("Test", theme, tuple(rows))
        self.camera = Camera(SIZE, (self.arena.width, self.arena.height), 12)
        self.sprites = SpriteCache(self.camera.scale)
        self.scenery = Scenery(self.arena, self.camera, self.sprites)

    def picture(self):
        surface = pygame.Surface(SIZE)
        self.sprites.set_budget(99)
        assert self.scenery.load()
        self.scenery.draw_ground(surface)
        return surface

    def looks_like(self, other):
        """Blending rounds a little differently at the ends of rows."""
        return (
            pygame.mask.from_threshold(self.picture(), 0, (4, 4, 4, 255), other).count() == SIZE[0] * SIZE[1]
        )

    def tile(self, tile):
        x, y = self.arena.centre(tile)
        box = pygame.Rect(self.camera.to_screen(x - 0.5, y - 0.5), (self.camera.scale, self.camera.scale_y))
        return self.picture().subsurface(box)


@pytest.fixture
def painted(monkeypatch):
    """The areas that are painted, in tiles."""
    areas, paint = [], Ground.paint
    monkeypatch.setattr(Ground, "paint", lambda ground, area: areas.append(area) or paint(ground, area))
    return areas


@pytest.mark.parametrize("theme", THEMES)
def test_repainted_scenery_is_the_same_as_new(theme):
    dice = random.Random(theme)
    marks = TILES + "XXXXXXWW,,,___......"
    grid = [dice.choices(marks, k=12) if row < 5 else ["X"] * 12 for row in range(10)]
    easel = Easel(map("".join, grid), theme)
    easel.picture()
    for column, row in [(0, 9), (5, 5), (11, 7), (4, 8), *((dice.randrange(12), n) for n in range(4))]:
        grid[row][column] = dice.choice(".#O" if grid[row][column] == "X" else "XW")
        easel.scenery.show(rows := tuple(map("".join, grid)))
        assert easel.looks_like(Easel(rows, theme).picture()), (column, row)


@pytest.mark.parametrize("theme", THEMES)
def test_every_theme_tells_all_the_terrain_apart(theme):
    marks = ".#O~XWCK*^V<>"
    looks = set()
    easel = Easel(["." * 16] * 12, theme)
    for mark in marks:
        easel.scenery.show(easel.arena.with_tiles({(2, 2): mark}).rows)
        looks.add(pygame.image.tobytes(easel.tile((2, 2)), "RGB"))
    assert len(looks) == len(marks)


@pytest.mark.parametrize("theme", THEMES)
def test_deep_water_is_much_darker_than_the_harmless_kind(theme):
    easel = Easel(["." * 16, *[".~~~........WWW."] * 3, *["." * 16] * 8], theme)
    harmless, deep = (sum(pygame.transform.average_color(easel.tile((x, 2)))[:3]) for x in (2, 13))
    assert deep < 0.75 * harmless


def test_a_hole_in_a_peak_is_dark_until_it_opens_to_the_sky():
    easel = Easel(["." * 16] * 4 + [".XXXXXXXXXXXXX.."] * 3 + ["." * 16] * 5, "peak")

    def brightness():
        return sum(pygame.transform.average_color(easel.tile((12, 6)))[:3]) / 3

    assert brightness() < 70
    easel.scenery.show(rows := easel.arena.with_tiles({(0, 5): "X"}).rows)
    assert brightness() > 120 and easel.looks_like(Easel(rows, "peak").picture())
    easel.scenery.show(easel.arena.rows)
    assert brightness() < 70


def test_only_a_peak_has_shafts_and_only_where_land_is_all_round():
    rows = "XX.....X", "X..X....", "...XX.X.", ".X......", ".X...X.."
    assert with_shafts(rows, "peak") == ("XX.....X", "X..x....", "...xx.x.", ".X......", ".X...X..")
    assert all(with_shafts(rows, theme) == rows for theme in THEMES if theme != "peak")


def test_the_wall_of_a_shaft_is_grey_rock_that_fades_into_the_dark():
    tile = Easel(["." * 16] * 4 + [".XXXXXXXXXXXXX.."] * 3 + ["." * 16] * 5, "peak").tile((6, 4))
    rows = [pygame.transform.average_color(tile, (0, y, tile.width, 1)) for y in range(tile.height)]
    middle, foot = rows[tile.height // 2], rows[-1]
    assert middle[0] > 70 > foot[0] > 25
    assert all(blue - red < 35 for red, _, blue, _ in rows[tile.height // 3 :])  # the sky's haze is blue


def test_a_bay_of_sky_has_rock_on_all_three_sides_and_sky_in_its_middle():
    easel = Easel([".....XXXXX......"] * 3 + ["." * 16] * 9, "peak")

    def rock(tile):
        picture = easel.tile(tile)
        found = sum(
            pygame.mask.from_threshold(picture, colour, (14, 14, 14)).count()
            for colour in ("#77708c", "#66709f")
        )
        return found / (picture.width * picture.height)

    assert min(map(rock, [(5, 1), (9, 1), (7, 2)])) > 0.12 > 0.02 > rock((7, 0))


def test_even_a_hole_of_one_tile_in_a_peak_shows_darkness_under_its_wall():
    tile = Easel(["." * 16] * 2 + ["..X" + "." * 13] + ["." * 16] * 9, "peak").tile((2, 2))
    assert max(tile.get_at((tile.width // 2, tile.height * 2 // 3))[:3]) < 50


def test_a_broken_prop_repaints_a_few_tiles_and_leaves_the_path_whole(painted):
    rows = ["." * 16] * 2 + [",,,,,,,,,,,,,,,,", ",,,K,,,,,,,,C,,,", ",,,,,,,,,,,,,,,,"] + ["." * 16] * 7
    easel = Easel(rows)
    whole = easel.picture()
    painted.clear()
    easel.scenery.follow(easel.arena.with_tiles({(3, 3): ".", (12, 3): "."}))
    easel.picture()
    assert 0 < sum(area.w * area.h for area in painted) <= 24
    assert easel.looks_like(Easel([row.replace("K", ",").replace("C", ",") for row in rows]).picture())
    easel.scenery.follow(easel.arena)  # as when a replay goes back
    assert easel.looks_like(whole)


def test_nothing_is_painted_while_nothing_changes(painted):
    easel = Easel(["..X.C..."] * 8)
    easel.picture()
    painted.clear()
    easel.scenery.follow(easel.arena.with_walls([(0, 0)]))
    easel.picture()
    assert not painted


def test_constant_change_does_not_keep_new_ground_from_being_finished(monkeypatch):
    easel = Easel(["." * 12] * 10)
    monkeypatch.setattr(SpriteCache, "make", lambda sprites, job: sprites.set_budget(0) or job())
    for step in range(3000):
        easel.scenery.show(rows := easel.arena.with_tiles({(4, 4): "XK#."[step % 4]}).rows)
        easel.sprites.set_budget(1)
        easel.scenery.load()
        if easel.scenery.is_painted():
            break
    assert easel.scenery.is_painted()
    monkeypatch.undo()
    assert easel.looks_like(Easel(rows).picture())


def test_a_change_waits_for_the_budget_and_may_come_in_the_middle_of_another(monkeypatch):
    easel = Easel(["." * 12] * 10, "peak")
    easel.picture()
    monkeypatch.setattr(SpriteCache, "make", lambda sprites, job: sprites.set_budget(0) or job())
    arena = easel.arena
    for column in range(12):
        easel.scenery.follow(arena := arena.with_tiles({(column, 1): "X"}))
        for _ in range(column + 3):
            easel.sprites.set_budget(1)  # which is spent by one step
            assert not easel.scenery.load()
    assert easel.scenery.is_painted() and easel.scenery.is_stale()
    monkeypatch.undo()
    assert easel.looks_like(Easel(arena.rows, "peak").picture())
    assert not easel.scenery.is_stale()
