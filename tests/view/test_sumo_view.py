"""What sumo shows: percentages in place of health, cracks, launches and its words."""

import pygame
import pytest

from game.client import events
from game.sim import facts
from game.sim.arena.crumbling import crumbling
from game.sim.combat.effects import EFFECTS
from game.sim.facts import Phase
from game.view.art.markers import about_pickup
from game.view.sound.cues import Cues
from tests.support.hud_harness import HudHarness, assert_tidy
from tests.support.table import Table
from tests.support.view_harness import ViewHarness


@pytest.mark.parametrize("size", [(800, 600), (1920, 1080)])
def test_the_hud_explains_the_mode_shows_the_percentage_and_warns_of_cracks(size):
    table = Table("sumo", arenas=("pinnacle",), bots=0)
    harness, other = HudHarness(table, size=size), table.join("Bo")
    match = table.room.match
    match.start(3)
    table.run(1)
    assert any("the further you fly" in words for words in harness.words())
    assert_tidy(harness)
    table.run_until(lambda: table.world.phase is Phase.FIGHT)
    table.place((harness.player, 9.5, 0.5), (other, 0, 0))
    match.record(facts.Hurt(match.now, harness.world.my_id, 0, harness.world.me.hp, percent=999))
    table.run(7)
    assert {"999%", "Get off the cracks!", "The edge is crumbling!"} <= set(harness.words())
    assert str(harness.world.me.hp) not in harness.words()
    assert_tidy(harness)


def test_a_round_is_told_apart_from_the_match_and_nobody_is_ranked_before_a_point():
    table = Table("sumo", arenas=("pinnacle",), bots=0)
    harness, bo, cy = HudHarness(table), table.join("Bo"), table.join("Cy")
    table.room.match.start(1)
    table.run(0.5)
    assert {"Ann", "Bo", "5:00"} <= set(harness.words())
    table.run(1)
    harness.hurt(harness.world.my_id, bo.me.id)
    table.run(0.5)
    middle = pygame.Rect(340, 100, 280, 300)
    assert {"Knocked out by", "Two are left!"} <= set(harness.words())
    assert not any(
        rect.colliderect(middle) for card, rect in harness.cards() if "Knocked out by" in card.words
    )
    assert_tidy(harness)
    harness.hurt(cy.me.id, bo.me.id)
    table.run(0.5)
    assert {"Bo wins the round", "2. Ann"} <= set(harness.words())
    assert not {"1. Bo", "Two are left!"} & set(harness.words())


def test_the_camera_leans_toward_the_platform_and_goes_back_to_it_after_a_fall():
    view = ViewHarness("sumo", ("pinnacle",), (480, 270))
    view.enter("Bo", 0, 0), view.enter("Cy", 2, 0)
    view.put(view.world.my_id, 0, -7)
    view.settle()
    view.run(1, dt=0.25)
    assert -4.5 < view.world_view.camera.y < -3
    view.match.record(facts.KnockedOut(view.match.now, view.world.my_id, 0))
    view.run(1.5, dt=0.25)
    assert abs(view.world_view.camera.y) < 1


def test_a_heart_says_what_it_does_where_there_is_no_health():
    assert (
        about_pickup(ViewHarness("sumo", ("pinnacle",)).world, EFFECTS["health"]) == "Lowers your percentage"
    )


def test_cracks_are_drawn_on_the_ground_that_will_fall_and_on_no_other():
    view = ViewHarness("sumo", ("pinnacle",), (1280, 960))
    view.put(view.world.my_id, 0, 0)
    view.settle()
    view.run(1, dt=0.1)
    arena, camera = view.world.arena, view.world_view.camera
    places = [arena.centre(min(ring, key=lambda tile: tile[0])) for ring in crumbling(arena).rings[:3:2]]

    def colours():
        boxes = [pygame.Rect(camera.to_screen(x - 0.3, y - 0.3), (16, 12)) for x, y in places]
        return [pygame.Vector3(pygame.transform.average_color(view.surface, box)[:3]) for box in boxes]

    before = colours()
    view.run(6.6, dt=0.2)
    edge, inner = (old.distance_to(new) for old, new in zip(before, colours(), strict=True))
    assert edge > 40 and inner < 10


def test_a_big_launch_has_a_trail_a_sound_and_a_shake_and_the_tag_follows():
    view = ViewHarness("sumo", ("pinnacle",), character="monk")
    view.put(view.world.my_id, -7, 0)
    victim = view.enter("Bo", -5, 0, character="monk")
    view.settle()
    plate, cues = view.world_view._by_id[victim.id]._nameplate, Cues(view.world, ())
    narrow = plate.bar((1, 2, 3)).surface.width
    view.match.record(facts.Hurt(view.match.now, victim.id, 0, victim.hp, percent=260))
    view.player.attack(0, 0)
    while not (launches := [event for event in view.world.events if type(event) is events.Launched]):
        assert view.world.time < 4000
        view.frame()
    assert "big-launch" in [cue.name for cue in cues.of_frame()]
    assert view.world_view._feedback.shake_strength(launches[0]) > 0.5
    view.run(0.3)
    (trail,) = view.world_view._mode._trails.values()
    assert trail.head[0] - trail.start[0] > 3 and plate.bar((1, 2, 3)).surface.width > narrow
