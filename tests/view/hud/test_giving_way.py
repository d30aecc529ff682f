"""What is behind a panel shows through it, and the player's health stays readable."""

import pygame
import pytest

from game.sim import facts, orders
from game.sim.combat.characters import Slot
from game.sim.units import to_steps
from tests.support.hud_harness import HudHarness
from tests.support.table import Table

FIGHT = 0, 255, 255  # stands for all that is drawn under the HUD
SIZES = (800, 600), (1920, 1080)


def fight(mode="deathmatch", size=(960, 540), character="monk"):
    table = Table(mode, arenas=("field",))
    harness = HudHarness(table, size=size)
    harness.bo = table.join("Bo", character=None if mode == "classic" else character)
    table.run(4.5)
    table.place((harness.player, 0, -4), (harness.bo, 4, -4))
    return table, harness


def drawn(harness):
    harness.surface.fill(FIGHT)
    harness.cards()
    return harness.surface.copy()


def card_with(harness, words):
    return next(rect for card, rect in harness.cards() if words in card.words)


def share_seen(harness, box):
    """Of the pixels in the box, those that are at least nine tenths the fight's."""
    picture = drawn(harness).subsurface(box.clip(harness.surface.get_rect()))
    return pygame.mask.from_threshold(picture, FIGHT, (26, 26, 26)).count() / (picture.width * picture.height)


def stand_behind(harness, pixel):
    """Puts Bo's chest there, and returns the box of the figure."""
    x, y = harness.camera.to_world(pixel)
    harness.table.place((harness.bo, x, y + 0.8))
    return pygame.Rect(pixel, (0, 0)).inflate(0.9 * harness.camera.scale, 1.4 * harness.camera.scale)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("mode", ["deathmatch", "classic"])
def test_a_fighter_shows_through_the_health_panel_and_the_rest_of_it_stays_solid(mode, size):
    _, harness = fight(mode, size)
    bar, before = card_with(harness, str(harness.world.me.hp)), drawn(harness)
    figure = stand_behind(harness, bar.midbottom)
    assert share_seen(harness, figure) > 0.85
    after, near = drawn(harness), figure.inflate(1.2 * harness.camera.scale, 999)
    for picture in (before, after):
        picture.fill(0, near)
    row = pygame.Rect(0, bar.top, size[0], size[1] - bar.top)
    same = pygame.mask.from_threshold(before.subsurface(row), 0, (70, 70, 70, 255), after.subsurface(row))
    assert same.count() == row.width * row.height


@pytest.mark.parametrize("size", SIZES)
def test_the_number_and_the_length_of_the_bar_stay_readable_over_a_fighter(size):
    _, harness = fight(size=size)
    bar = card_with(harness, str(harness.world.me.hp))

    def white_and_green():
        picture = drawn(harness).subsurface(bar)
        line = [picture.get_at((x, round(bar.height * 0.78))) for x in range(bar.width // 5, bar.width // 2)]
        white = pygame.mask.from_threshold(picture, "white", (60, 60, 60)).count()
        return white, sum(pixel.g > pixel.b + 50 for pixel in line)

    white, green = white_and_green()
    stand_behind(harness, (bar.left + bar.width // 6, bar.centery))
    assert white_and_green()[0] >= white > 0 and white_and_green()[1] == green > 0


def test_a_percentage_stays_readable_over_a_fighter():
    _, harness = fight("sumo")
    plate = card_with(harness, "0%")
    stand_behind(harness, plate.center)
    digits = plate.inflate(-plate.width * 0.7, -8)
    assert 0.1 < share_seen(harness, digits) < 0.6


@pytest.mark.parametrize("size", SIZES)
def test_only_the_players_own_fighter_shows_through_the_picker_and_not_while_it_is_in_use(size):
    table, harness = fight("last-standing", size)
    table.room.match.start(30)
    table.run(1)
    table.place((harness.player, 0, -4))
    harness.cards()
    tile = harness.hud.picker.tiles["panda"]
    figure = stand_behind(harness, tile.center)
    assert share_seen(harness, figure) < 0.05
    table.each_frame[:] = [lambda: harness.hud.update(1 / 60)]  # the camera stays
    table.place((harness.player, harness.bo.me.x, harness.bo.me.y))
    assert share_seen(harness, figure) > 0.97
    harness.send(pygame.MOUSEMOTION, pos=tile.center)
    assert share_seen(harness, figure) < 0.05


def test_a_fighter_shows_through_the_card_of_controls_in_a_lobby():
    table, harness = fight()
    harness.settings.seen_controls = False
    table.room.match.open_lobby()
    table.run(1)
    table.place((harness.player, 0, -4))
    assert share_seen(harness, stand_behind(harness, card_with(harness, "Walk").center)) > 0.97


def attack_from_below(harness, slot, aim):
    """From off the screen, so that the attacker makes no gap."""
    match, (x, y) = harness.table.room.match, harness.camera.to_world((480, 540))
    harness.table.place((harness.bo, x, y + 3.2))
    match.world.fighters[harness.bo.me.id].gain_charge(9999)
    match.order(
        match.world.fighters[harness.bo.me.id], orders.Attack(match.now, *to_steps(*aim), match.now, slot)
    )


def test_a_projectile_shows_as_it_flies_through_the_panel():
    table, harness = fight()
    button = card_with(harness, "F")
    attack_from_below(harness, Slot.ATTACK, (0, -4))
    for line in (button.bottom - 8, button.centery + 4):
        table.run_until(
            lambda line=line: any(
                harness.camera.to_screen(each.x, each.y)[1] < line for each in harness.world.projectiles
            )
        )
        (wave,) = harness.world.projectiles
        assert share_seen(harness, pygame.Rect(harness.camera.to_screen(wave.x, wave.y), (8, 8))) == 1
    table.run(1)
    assert share_seen(harness, button.inflate(-20, -20)) == 0


@pytest.mark.parametrize(("player_x", "seen"), [(0, 1), (7, 0)])
def test_the_mark_of_an_attack_shows_through_the_panel_if_it_is_aimed_at_the_player(player_x, seen):
    table, harness = fight(character="swordsman")
    button = card_with(harness, "F").inflate(-20, -20)
    attack_from_below(harness, Slot.SPECIAL, (0, -4))
    table.each_frame[:] = [lambda: harness.hud.update(1 / 60)]  # the camera stays
    table.room.match.record(
        facts.Spawned(table.room.match.now, harness.world.my_id, *to_steps(player_x, -2), 0)
    )
    table.run(0.3)
    assert share_seen(harness, button) == seen


def test_a_lob_shows_as_it_passes_behind_the_panel():
    table, harness = fight(character="master")
    button = card_with(harness, "F").inflate(-30, -30)
    attack_from_below(harness, Slot.ATTACK, (0, -4))
    table.run_until(lambda: harness.world.hazards.areas)
    seen = []
    for _ in range(30):
        table.run(0.02)
        seen.append(share_seen(harness, button))
    assert seen[0] == seen[-1] == 0 and max(seen) == 1
