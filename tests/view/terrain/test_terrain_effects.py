"""What the terrain does shows on the screen, at the right time and within limits."""

from collections import Counter

import pygame
import pytest

from game.sim.arena.tiles import KEG
from game.sim.terrain.settings import BLAST_RADIUS
from game.sim.terrain.vents import fires_in
from game.sim.units import NOBODY
from game.view import palette
from game.view.art.sprite_cache import SpriteCache
from game.view.terrain.kegs import MOST_BLASTS
from tests.support.view_harness import ViewHarness

ROWS = [
    "S...................",
    "....................",
    "...K....C....XXX....",
    ".............XXX....",
    ".............XXX....",
    "....................",
    "..*..+..>...........",
    "................WW..",
    "................WW..",
    "....................",
]
FLAME, WARNING, BLAST = (240, 64, 28), palette.DANGER, (255, 156, 40)


@pytest.fixture(autouse=True)
def no_budget(monkeypatch):
    """Every picture is made when it is wanted, however slow the machine."""
    monkeypatch.setattr(SpriteCache, "has_time", True)
    monkeypatch.setattr("game.view.world_view.WorldView.prepare", lambda view, seconds: None)


@pytest.fixture
def scene(tmp_path):
    def make(rows=ROWS, theme="temple"):
        (tmp_path / "arena.txt").write_text(f"version: 2\ntheme: {theme}\n\n" + "\n".join(rows))
        harness = ViewHarness(arenas=[str(tmp_path / "arena.txt")], size=(1280, 720), character="monk")
        harness.world_view.labels = harness.world_view.listening = False
        harness.put(harness.world.my_id, -3, 3)
        harness.settle()
        return harness

    return make


def count(harness, colour, tile, reach=0.7, above=0.0):
    """Pixels of this colour near a tile."""
    camera, (x, y) = harness.world_view.camera, harness.world.arena.centre(tile)
    area = pygame.Rect(camera.to_screen(x, y - above), (0, 0)).inflate([2 * reach * camera.scale] * 2)
    return pygame.mask.from_threshold(harness.surface.subsurface(area), colour, (5, 5, 5)).count()


def test_a_keg_marks_its_blast_and_then_explodes_and_is_gone(scene):
    harness, keg, red = scene(), (3, 2), (224, 60, 52)
    edge = 3 + BLAST_RADIUS, 2
    assert count(harness, red, keg) and not count(harness, WARNING, edge)
    harness.match.props.strike([keg], NOBODY)
    harness.run(0.7, dt=0.1)
    assert count(harness, WARNING, edge) and not count(harness, BLAST, keg, 2)
    steady = harness.world_view.camera.to_screen(0, 0)
    shaken = {harness.frame(0.025) or harness.world_view.camera.to_screen(0, 0) for _ in range(10)}
    assert shaken - {steady}
    assert count(harness, BLAST, keg, 2) > 500
    harness.run(1, dt=0.25)
    assert not (count(harness, red, keg) or count(harness, WARNING, edge) or count(harness, BLAST, keg, 2))


def test_a_crate_splinters_and_comes_back(scene):
    harness, crate, wood, plank = scene(), (8, 2), (220, 140, 60), (208, 128, 56)
    assert count(harness, wood, crate)
    harness.match.props.strike([crate], NOBODY)
    harness.run(0.2, dt=0.1)
    assert count(harness, plank, crate, 2, above=1) > 200 and not count(harness, wood, crate, 0.3)
    harness.run(27, dt=3)
    assert count(harness, wood, crate, 0.3)


def test_a_vent_warns_and_burns_by_the_players_own_time(scene):
    harness, vent = scene(), (2, 6)
    world = harness.world
    fires = world.time + 4000 + fires_in(world.sim, "*", world.time)
    seen = []
    for offset in (-1100, -900, -100, 300, 900):
        world.own_time = fires + offset  # while everyone else is shown as before
        harness.world_view.draw(harness.surface)
        seen.append((count(harness, WARNING, vent) > 0, count(harness, FLAME, vent, 0.5, above=1.3) > 0))
    assert seen == [(False, False), (True, False), (True, False), (True, True), (False, False)]


@pytest.mark.parametrize(("theme", "tile"), [("peak", (14, 3)), ("forge", (14, 3)), ("lake", (16, 7))])
def test_a_fighter_who_falls_dwindles_away_in_the_pit(scene, theme, tile):
    harness, pink = scene(theme=theme), palette.FIGHTER_COLOURS[7]
    foe = harness.enter("Foe", 2, 3, colour=7, character="monk")
    harness.run(3, dt=1)
    harness.put(foe.id, *harness.world.arena.centre(tile))
    showing = []
    for dt in (0.02, 0.4, 0.35, 0.3):
        harness.frame(dt)
        showing.append(count(harness, pink, tile, 1.8, above=0.5))
    assert showing[0] > showing[2] and showing[1] > 0 and showing[3] == 0


def test_a_spring_pad_throws_a_fighter_in_an_arc(scene):
    harness = scene()
    harness.put(harness.world.my_id, -2.5, 1.5)
    harness.frame()
    assert count(harness, (124, 244, 200), (14, 6))  # where it will land
    harness.player.move_to(-1.5, 1.5)
    heights = []
    for _ in range(16):
        harness.frame(0.05)
        heights.append(harness.world_view.local.animator.height)
    assert max(heights) > 1.5 and heights[-1] == 0


def test_crumbled_ground_falls_away_and_leaves_a_pit(scene):
    harness, void, block = scene(), (20, 16, 30), [(x, y) for x in (9, 10, 11) for y in (0, 1, 2, 3, 4)]
    harness.match.crumble(block, "X")
    harness.frame()
    while_falling = count(harness, void, (10, 3))
    harness.run(1.2, dt=0.3)
    assert count(harness, void, (10, 3)) > 2 * while_falling + 100


def test_a_field_of_kegs_costs_no_more_than_a_few(scene, monkeypatch):
    harness = scene(["S" + "." * 19, *[".." + "K" * 16 + ".."] * 8, *["." * 20] * 3])
    harness.match.props.strike(harness.world.arena.find(KEG), NOBODY)
    harness.run(0.9, dt=0.1)
    drawn, item = Counter(), SpriteCache.item
    monkeypatch.setattr(
        SpriteCache, "item", lambda *all, **more: drawn.update(all[1:2]) or item(*all, **more)
    )
    harness.frame(0.05)
    assert 8 < drawn["fireball"] <= 8 * MOST_BLASTS and 0 < drawn["scorch"] <= 6
