"""A pickup that is nothing but an entry in the table of effects is seen and heard."""

import pygame
import pytest

from game.sim.combat.effects import EFFECTS, Effect
from game.view.art.pictures import icon
from game.view.settings import Settings
from game.view.sound import Sound
from tests.support.view_harness import ViewHarness

PINK = (255, 0, 201)


def pink_pixels(surface):
    return pygame.mask.from_threshold(surface, PINK, (60, 130, 60)).count()


@pytest.mark.parametrize("trait", ["absorbs_hit", "intangible", "piercing"])
def test_its_aura_follows_from_what_it_does(monkeypatch, trait):
    monkeypatch.setitem(EFFECTS, "charm", Effect("C", PINK, **{trait: True}))
    harness = ViewHarness(arenas=["field"])
    harness.world_view.labels = False
    harness.settle()
    before = pink_pixels(harness.surface)
    harness.world.me.state.effects["charm"] = (0, 10**9)
    harness.frame(0)
    assert pink_pixels(harness.surface) > before


def test_without_a_picture_it_is_a_star_in_its_colour(monkeypatch):
    monkeypatch.setitem(EFFECTS, "charm", Effect("C", PINK))
    assert pink_pixels(icon("charm", 48)) > 100


def test_without_a_sound_it_borrows_one(monkeypatch):
    monkeypatch.setitem(EFFECTS, "charm", Effect("C", PINK))
    sound = Sound(Settings())
    pygame.mixer.stop()
    sound.play("charm")
    assert pygame.mixer.get_busy()
