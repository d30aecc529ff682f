from pathlib import Path

import pygame
import pytest

from game.bots import BotManager, Level
from game.sim import facts
from game.sim.arena.file import THEMES
from game.sim.catalogue import ARENAS, ARENAS_WITH_COVER, RULE_SETS, load_arena, load_rules, usual_arenas
from game.sim.combat.effects import PICKUP_TILES
from game.sim.units import to_steps
from game.view import palette
from game.view.art.scenery import SCREENS_KEPT
from game.view.world_view import CROWD, FULL_ROOM
from tests.support.view_harness import ViewHarness

SMALL = (640, 360)
RAY = str(Path(__file__).parents[1] / "play" / "ray.toml")


def count(harness, colour, x, y, reach=1.0):
    """Pixels of this colour within `reach` units of a place in the world."""
    camera = harness.world_view.camera
    area = pygame.Rect(camera.to_screen(x, y), (0, 0)).inflate([2 * reach * camera.scale] * 2)
    patch = harness.surface.subsurface(area.clip(harness.surface.get_rect()))
    return pygame.mask.from_threshold(patch, colour, (6, 6, 6)).count()


def finish_sprites(harness):
    """Lets the sprite cache catch up within its frame budget, however slow the machine."""
    for _ in range(40):
        harness.frame(0)


def custom_arena(folder, rows, theme="temple"):
    path = folder / "arena.txt"
    path.write_text(f"version: 2\nname: Test\ntheme: {theme}\n\n" + "\n".join(rows))
    return str(path)


@pytest.mark.parametrize("name", ARENAS)
def test_an_arena_is_the_same_from_either_team_s_side(name):
    arena = load_arena(name)
    swapped = str.maketrans("12AB<>^V", "21BA><V^")
    assert tuple(row[::-1].translate(swapped) for row in reversed(arena.rows)) == arena.rows
    if name in ARENAS_WITH_COVER:
        assert {team for _, team in arena.spawns} == {0, 1, 2}
        assert {pickup.kind for pickup in arena.pickups} == set(PICKUP_TILES.values())


@pytest.mark.parametrize("theme", THEMES)
def test_every_theme_draws_every_kind_of_tile_differently(theme, tmp_path):
    rows = ["S" + "." * 13, *["." * 14] * 2, *[".,,.__.~~.#.O."] * 2, *["." * 14] * 3]
    harness = ViewHarness(arenas=[custom_arena(tmp_path, rows, theme)], size=SMALL)
    harness.settle()
    places = [harness.world.arena.centre((col, 4)) for col in (0, 1, 4, 7, 10, 12)]
    patches = [pygame.Rect(harness.world_view.camera.to_screen(*place), (4, 4)) for place in places]
    assert len({tuple(pygame.transform.average_color(harness.surface, patch)) for patch in patches}) == 6


@pytest.mark.parametrize(
    ("mode", "arena"), [(mode, usual_arenas(load_rules(mode))[n % 2 - 1]) for n, mode in enumerate(RULE_SETS)]
)
def test_a_fight_of_bots_is_drawn_over_the_whole_screen(mode, arena):
    harness = ViewHarness(mode, [arena], SMALL)
    crew = BotManager(harness.match, Level.HARD, 1)
    crew.fill(9)
    harness.settle()
    for _ in range(160):
        crew.act(int(harness.connection.time) + 50)
        harness.surface.fill((255, 0, 255))
        harness.frame(0.05)
    assert count(harness, (255, 0, 255), 0, 0, reach=99) == 0
    assert any(f.hp < f.max_hp or f.percent or f.deaths or f.kills for f in harness.world.fighters.values())


def test_a_wall_veils_the_feet_of_whoever_is_behind_it_and_not_in_front(tmp_path):
    rows = ["S" + "." * 8, *["." * 9] * 3, "...###...", *["." * 9] * 4]
    harness = ViewHarness(arenas=[custom_arena(tmp_path, rows)], size=(1280, 720))
    showing = []
    for y in (-0.95, 0.95, 3):
        harness.put(harness.world.my_id, 0, y)
        harness.settle()
        finish_sprites(harness)
        showing.append(count(harness, palette.INK, 0, y + 0.1, reach=0.3))
    behind, in_front, clear = showing
    assert behind < 0.8 * min(in_front, clear)


def test_a_wave_reaches_its_end_within_a_tenth_of_a_second():
    harness = ViewHarness(RAY, ["field"])
    harness.put(harness.world.my_id, 0, 10)
    harness.settle()
    harness.click(harness.world_view.camera.to_screen(5, 10), pygame.BUTTON_RIGHT)
    harness.frame(0)
    core = palette.lit(palette.FIGHTER_COLOURS[0], 0.15)
    assert not count(harness, core, 7, 9.5)
    harness.run(0.1, dt=0.025)
    assert count(harness, core, 7, 9.5)


@pytest.mark.parametrize("on", [True, False])
def test_shake_and_flashes_can_be_switched_off(on):
    harness = ViewHarness(arenas=["field"])
    harness.world_view.shake = harness.world_view.flashes = on
    harness.put(harness.world.my_id, 0, 0)
    foe = harness.enter("Foe", -5, 0)
    harness.run(5, dt=0.25)
    harness.settle()
    before = harness.world_view.camera.to_screen(0, 0)
    harness.match.record(facts.Hurt(harness.match.now, harness.world.my_id, foe.id, 75))
    harness.frame()
    assert (harness.world_view.camera.to_screen(0, 0) != before) == on
    finish_sprites(harness)
    assert (count(harness, palette.WHITE, 0.3, -1.1, reach=0.3) > 120) == on


def test_a_watcher_follows_a_fighter_or_moves_freely():
    harness = ViewHarness(arenas=["field"], size=SMALL)
    harness.put(harness.world.my_id, 0, 0)
    foe = harness.enter("Foe", 6, -4)
    world_view, camera = harness.world_view, harness.world_view.camera
    world_view.follow(foe.id)
    harness.settle()
    assert (camera.x, camera.y) == pytest.approx((6, -4), abs=0.01)
    world_view.pan(-2, 1)
    harness.settle()
    assert world_view.followed is None
    assert (camera.x, camera.y) == pytest.approx((4, -3), abs=0.01)
    world_view.follow(foe.id)
    harness.match.roster.leave(foe)
    harness.settle()
    assert (camera.x, camera.y) == pytest.approx((0, 0), abs=0.01)


def test_a_new_match_and_a_new_size_are_drawn_afresh():
    harness = ViewHarness(arenas=["market", "lake"], size=SMALL)
    harness.settle()
    night, small_scale = pygame.transform.average_color(harness.surface), harness.world_view.camera.scale
    harness.surface = pygame.Surface((1000, 700))
    harness.world_view.resize((1000, 700))
    while harness.world.arena.theme != "lake":
        harness.frame(20)
    harness.settle()
    assert sum(pygame.transform.average_color(harness.surface)[:3]) > sum(night[:3]) + 150
    assert harness.world_view.camera.scale > 1.4 * small_scale


def test_crossing_the_largest_arena_keeps_only_a_few_screens_of_ground(tmp_path):
    harness = ViewHarness(arenas=[custom_arena(tmp_path, ["S" + "." * 63] + ["." * 64] * 63)], size=SMALL)
    harness.settle()
    for _ in range(60):
        harness.world_view.pan(1, 1)
        harness.run(0.3, dt=0.1)
    kept = sum(
        chunk.width * chunk.height for chunk in harness.world_view._context.art.scenery._chunks.values()
    )
    assert SMALL[0] * SMALL[1] <= kept <= 2 * SCREENS_KEPT * SMALL[0] * SMALL[1]


def test_in_a_crowd_everyone_is_drawn_and_the_player_is_still_marked():
    harness = ViewHarness(arenas=["field"])
    harness.put(harness.world.my_id, 0, 0)
    places = [(col * 2 - 9, row * 2.5 - 5) for col in range(10) for row in range(CROWD // 10 + 1)]
    for x, y in places:
        harness.enter("Extra", x, y)
    harness.settle()
    finish_sprites(harness)
    assert all(count(harness, palette.FIGHTER_COLOURS[5], x, y - 0.4, reach=0.5) for x, y in places)
    assert count(harness, palette.YOU, 0, -2)


def test_a_very_full_room_widens_the_view():
    harness = ViewHarness(arenas=["field"])
    harness.settle()
    usual = harness.world_view.camera.scale
    for _ in range(FULL_ROOM):
        harness.match.roster.enter("Extra")
    harness.settle()
    assert harness.world_view.camera.scale < usual


def test_a_walk_that_began_before_any_click_has_no_marker():
    harness = ViewHarness(arenas=["field"], size=SMALL)
    harness.put(harness.world.my_id, 0, 0)
    harness.settle()
    harness.match.record(facts.Walked(harness.match.now, harness.world.my_id, to_steps(-5, 0)))
    harness.run(0.3)
    assert harness.world.me.walking
    assert not count(harness, palette.GREEN, -5, 0)
