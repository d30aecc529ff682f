"""WASD and the arrow keys, on a real view and a real server."""

import math

import pygame
import pytest

from game.client import events
from game.view.art import markers
from game.view.input.bindings import Action, Bindings
from tests.support.view_harness import ViewHarness
from tests.view.input.test_fighting_keys import Hands

UP = pygame.KEYUP


def heading(hands):
    """On the server, as the signs of its velocity."""
    hands.table.run(0.15)
    now = hands.table.room.match.now
    moved = (
        b - a for a, b in zip(hands.fighter.position(now), hands.fighter.position(now + 100), strict=True)
    )
    return tuple((step > 0.1) - (step < -0.1) for step in moved)


@pytest.mark.parametrize("mode", ["deathmatch", "classic"])
@pytest.mark.parametrize(
    ("keys", "way"),
    [
        ("w", (0, -1)),
        ("left", (-1, 0)),
        ("s d", (1, 1)),
        ("up a", (-1, -1)),
        ("w up right", (1, -1)),
        ("a d down", (0, 1)),
    ],
)
def test_held_keys_are_one_order_and_their_release_is_another(mode, keys, way):
    hands, keys = Hands(mode), [pygame.key.key_code(name) for name in keys.split()]
    for key in keys:
        hands.key(key)
    hands.table.run(1)
    assert (heading(hands), hands.fighter.orders) == (way, 1)
    for key in keys:
        hands.key(key, UP)
    assert (heading(hands), hands.fighter.orders) == ((0, 0), 2)


def test_opposite_keys_cancel_until_one_is_let_go():
    hands = Hands()
    hands.key(pygame.K_a)
    hands.table.run(0.2)
    hands.key(pygame.K_d)
    assert heading(hands) == (0, 0)
    hands.key(pygame.K_a, UP)
    assert heading(hands) == (1, 0)


def test_keys_go_by_place_and_survive_a_change_of_layout():
    hands = Hands()
    hands.send(pygame.KEYDOWN, key=pygame.K_z, scancode=pygame.KSCAN_W, mod=0)
    assert heading(hands) == (0, -1)
    hands.send(UP, key=ord("ц"), scancode=pygame.KSCAN_W, mod=0)
    assert heading(hands) == (0, 0)


@pytest.mark.parametrize("how", ["focus", "chat"])
def test_the_walk_stops_when_the_input_goes_elsewhere(how):
    hands = Hands()
    hands.key(pygame.K_d)
    assert heading(hands) == (1, 0)
    if how == "focus":
        hands.send(pygame.WINDOWFOCUSLOST)
    else:
        hands.view.listening = False
        hands.key(pygame.K_w)
    assert (heading(hands), hands.fighter.orders) == ((0, 0), 2)


def test_the_newer_of_a_click_and_a_key_wins():
    hands = Hands()

    def click(x, y):
        for kind in pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP:
            hands.send(kind, button=pygame.BUTTON_LEFT, pos=hands.view.camera.to_screen(x, y))

    click(-9, 0)
    assert heading(hands) == (-1, 0)
    hands.key(pygame.K_d)
    assert heading(hands) == (1, 0)
    click(hands.player.me.x, -3)
    assert heading(hands) == (0, -1)
    hands.table.run(1)
    assert heading(hands) == (1, 0)  # the key is still held
    click(hands.player.me.x, 4)
    hands.key(pygame.K_d, UP)
    assert heading(hands) == (0, 1)


def test_a_key_that_the_player_has_bound_does_only_that():
    hands = Hands(bindings=Bindings({Action.DASH: "w"}))
    hands.point(5, 0)
    hands.key(pygame.K_w)
    hands.table.run(0.6)
    assert hands.seen(events.Dash) and heading(hands) == (0, 0)
    hands.key(pygame.K_UP)
    assert heading(hands) == (0, -1)


def test_one_can_walk_one_way_and_attack_another():
    hands = Hands()
    hands.key(pygame.K_s)
    hands.point(0, -15)
    hands.right_button(pygame.MOUSEBUTTONDOWN)
    hands.table.run(1.5)
    shots = hands.seen(events.WindUp)
    assert heading(hands) == (0, 1) and len(shots) > 1
    assert all(math.sin(shot.angle) < -0.9 for shot in shots)


def test_in_classic_a_walker_attacks_only_after_letting_go():
    hands = Hands("classic")
    hands.key(pygame.K_d)
    hands.table.run(0.2)
    hands.right_button(pygame.MOUSEBUTTONDOWN)
    hands.table.run(0.6)
    assert not hands.seen(events.Attack)
    hands.key(pygame.K_d, UP)
    hands.table.run(0.05)
    hands.right_button(pygame.MOUSEBUTTONDOWN)
    hands.table.run(0.1)
    hands.key(pygame.K_d)
    assert hands.seen(events.Attack) and heading(hands) == (1, 0)


def test_the_marker_of_an_old_click_stays_away_while_keys_walk(monkeypatch):
    harness, drawn, marker = ViewHarness(arenas=("field",)), [], markers.click_marker
    harness.settle()
    monkeypatch.setattr(markers, "click_marker", lambda *details: drawn.append(1) or marker(*details))
    harness.click((100, 100))
    harness.run(0.05)
    assert drawn
    drawn.clear()
    harness.send(pygame.KEYDOWN, key=pygame.K_d, mod=0)
    harness.run(0.1)
    assert harness.player.me.walking and not drawn
