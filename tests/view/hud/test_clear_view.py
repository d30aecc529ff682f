"""The HUD keeps off the player's fighter and those near it, wherever they stand."""

import itertools

import pygame
import pytest

from game.sim.catalogue import ARENAS, load_arena
from game.sim.facts import Phase
from game.view import palette
from game.view.modes.base import Banner
from tests.support.hud_harness import HudHarness, assert_tidy
from tests.support.table import Table
from tests.view.hud.test_giving_way import card_with, fight, share_seen

SIZES = (800, 600), (1280, 720)


def figure(camera, x, y):
    """With its name, its bar and its ring."""
    box = pygame.Rect(0, 0, 1.6 * camera.scale, 3 * camera.scale)
    return box.move_to(midbottom=camera.to_screen(x, y + 0.6))


@pytest.mark.parametrize("size", [*SIZES, (3440, 1440)])
def test_no_card_covers_the_player_at_any_edge_of_any_arena(size):
    table, harness = fight(size=size)
    for _ in range(5):
        harness.hurt(harness.bo.me.id, harness.world.my_id)
        table.place((harness.bo, 4, -4))
    harness.hud._objective._news.add(Banner("The scroll is taken", palette.RED, loud=True))
    cards, camera = [rect for _card, rect in harness.cards()], harness.camera
    assert harness.words().count("Bo") > 5 and "The scroll is taken" in harness.words()
    for arena, reach, wide in itertools.product(map(load_arena, ARENAS), (8, 20), (False, True)):
        camera.frame(size, (arena.width, arena.height), reach, wide)
        for across, down in itertools.product((-1, -0.8, -0.4, 0, 0.4, 0.8, 1), repeat=2):
            place = across * (arena.width / 2 - 0.4), down * (arena.height / 2 - 0.4)
            camera.jump_to(*place)
            assert figure(camera, *place).collideobjects(cards) is None, (arena.name, place)


@pytest.mark.parametrize("words", ["You knocked out Bo", "well played"])
def test_the_player_shows_through_a_card_that_the_camera_has_not_kept_clear(words):
    table, harness = fight()
    harness.hurt(harness.bo.me.id, harness.world.my_id)
    harness.say("well played")
    table.each_frame[:] = [lambda: harness.hud.update(1 / 60)]  # the camera stays
    pixel = card_with(harness, words).center
    x, y = harness.camera.to_world(pixel)
    table.place((harness.player, x, y + 0.8))
    assert share_seen(harness, pygame.Rect(pixel, (0, 0)).inflate(20, 14)) > 0.97


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("south", [-4.5, 3, 5.5])
def test_the_countdown_keeps_off_the_player_and_a_neighbour(size, south):
    table, harness = fight("teams", size)
    table.room.match.start(30)
    table.place((harness.player, 0, 0), (harness.bo, 0, south))
    table.run(0.4)  # the number has landed
    assert harness.world.phase is Phase.COUNTDOWN
    for y in (0, south):
        body = figure(harness.camera, 0, y).inflate(0, -harness.camera.scale)
        ink = [
            card.words
            for card, rect in harness.cards()
            if card.picture.get_bounding_rect().move(rect.topleft).colliderect(body)
        ]
        assert not [words for words in ink if words and (words[0].isdigit() or len(words[0]) > 16)]
    assert_tidy(harness)


@pytest.mark.parametrize("mode", ["sumo", "last-standing"])
def test_the_clock_runs_on_between_rounds_and_a_latecomer_is_told_the_round(mode):
    table = Table(mode, arenas=("field",))
    harness, bo = HudHarness(table), table.join("Bo")
    match = table.room.match
    match.start(1)
    table.run(2)
    deadline = match.world.phase_until
    harness.hurt(bo.me.id, harness.world.my_id)
    for phase in Phase.ROUND_OVER, Phase.COUNTDOWN:
        table.run_until(lambda phase=phase: harness.world.phase is phase)
        minutes, seconds = divmod(-int((harness.world.time - deadline) // 1000), 60)
        assert f"{minutes}:{seconds:02}" in harness.words()
    late = HudHarness(table, "Cy")
    assert late.world.phase is Phase.COUNTDOWN
    assert card_with(late, "Round 2") and "–:––" not in late.words()
