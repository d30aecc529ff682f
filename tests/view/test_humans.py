import math

import pygame
import pytest

from game.sim.orders import Attack, Walk
from game.view.art.poses import Move
from game.view.humans import BaseHuman, CtrlHuman, SyncHuman
from tests.support.view_harness import ViewHarness


@pytest.fixture
def duel():
    return duel_under("deathmatch")


def duel_under(rules):
    harness = ViewHarness(rules, ["field"], (640, 360))
    harness.put(harness.world.my_id, 0, 0)
    harness.foe = harness.enter("Foe", 5, 0)
    harness.settle()
    return harness


def moves_during(harness, human, seconds):
    seen = []
    for _ in range(round(seconds * 30)):
        harness.frame(1 / 30)
        if seen[-1:] != [human.animator.move]:
            seen.append(human.animator.move)
    return seen


def test_each_fighter_has_one_sprite_until_it_leaves(duel):
    assert issubclass(BaseHuman, pygame.sprite.Sprite)
    assert {h.fighter.name: type(h) for h in duel.world_view.humans} == {"Hero": CtrlHuman, "Foe": SyncHuman}
    duel.match.roster.leave(duel.foe)
    duel.frame()
    assert duel.world_view.humans.sprites() == [duel.world_view.local]


def test_a_click_walks_to_the_pixel_that_was_clicked(duel):
    goal = duel.world_view.camera.to_world((250, 230))
    duel.click((250, 230))
    assert moves_during(duel, duel.world_view.local, 1.5) == [Move.WALK, Move.IDLE]
    assert math.dist((duel.world.me.x, duel.world.me.y), goal) * duel.world_view.camera.scale < 1
    assert len(duel.connection.orders) == 1


def test_holding_steers_at_most_ten_times_a_second_until_let_go(duel):
    duel.send(pygame.MOUSEBUTTONDOWN, button=1, pos=(100, 180))
    duel.send(pygame.MOUSEMOTION, pos=(320, 20))
    duel.run(1)
    duel.send(pygame.MOUSEBUTTONUP, button=1, pos=(320, 20))
    duel.run(0.3)
    assert 6 <= len(duel.connection.orders) <= 10
    assert duel.world.me.y < -4


def test_an_open_menu_stops_steering_and_takes_the_clicks(duel):
    duel.send(pygame.MOUSEBUTTONDOWN, button=1, pos=(100, 180))
    duel.world_view.listening = False
    duel.run(0.4)
    duel.click((500, 180), pygame.BUTTON_RIGHT)
    assert [type(order) for order in duel.connection.orders] == [Walk]


def test_a_ray_at_a_figure_s_head_hits_and_both_show_it(tmp_path):
    rules = tmp_path / "ray.toml"
    rules.write_text("version = 1\n")
    duel = duel_under(str(rules))
    x, y = duel.world_view.camera.to_screen(5, 0)
    duel.click((x, y - duel.world_view.camera.scale), pygame.BUTTON_RIGHT)
    duel.frame()
    assert {h.fighter.name: h.animator.move for h in duel.world_view.humans} == {
        "Hero": Move.ATTACK,
        "Foe": Move.HURT,
    }
    assert duel.foe.hp == 75


def test_an_attack_beside_a_figure_goes_where_it_was_aimed(duel):
    duel.click(duel.world_view.camera.to_screen(5, 1), pygame.BUTTON_RIGHT)
    duel.run(0.1)
    assert [type(order) for order in duel.connection.orders] == [Attack]
    assert duel.world.me.action.angle == pytest.approx(math.atan2(1, 5), abs=0.03)


def test_space_dashes_towards_the_cursor(duel):
    duel.send(pygame.MOUSEMOTION, pos=duel.world_view.camera.to_screen(-6, 0))
    duel.send(pygame.KEYDOWN, key=pygame.K_SPACE)
    assert moves_during(duel, duel.world_view.local, 0.6) == [Move.DASH, Move.IDLE]
    assert duel.world.me.x == pytest.approx(-3.5, abs=0.05)


def test_a_wind_up_is_shown_before_the_blow(tmp_path):
    rules = tmp_path / "slow.toml"
    rules.write_text("version = 1\nwind_up = 0.3\n")
    harness = ViewHarness(str(rules), ["field"], (640, 360))
    harness.settle()
    harness.click((10, 10), pygame.BUTTON_RIGHT)
    assert moves_during(harness, harness.world_view.local, 1) == [Move.WIND_UP, Move.ATTACK, Move.IDLE]
