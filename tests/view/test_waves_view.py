"""What waves shows and says, and what the profile keeps of it."""

import json
import random

import pygame
import pytest

from game.common.folders import ASSETS
from game.sim import facts
from game.sim.catalogue import load_rules
from game.sim.combat.boons import BOONS
from game.sim.facts import Phase
from game.sim.modes.waves.places import gates
from game.sim.modes.waves.plan import kinds_of
from game.sim.modes.waves.progress import Progress
from game.view.art import enemies
from game.view.art.sheets import sheet
from game.view.profile import Profile
from tests.support.hud_harness import HudHarness, assert_tidy
from tests.support.table import Table
from tests.support.view_harness import ViewHarness
from tests.support.waves import RULES, bless, standing_enemies, strike_down


def table_for(tmp_path, settings):
    (tmp_path / "mode.toml").write_text(RULES + 'arena = "gatehouse"\n' + settings)
    return Table(str(tmp_path / "mode.toml"))


def clear_wave(table):
    while not table.world.mode.progress.break_until:
        strike_down(table.room.match, *standing_enemies(table.world), by=1)
        table.run(0.2)
    table.run(0.3)


@pytest.mark.parametrize("size", [(800, 600), (1920, 1080)])
def test_the_hud_tells_of_the_wave_the_boss_a_fallen_friend_and_the_result(tmp_path, size):
    table = table_for(tmp_path, "starting_wave = 5\nwave_size = 0.1")
    harness, bo = HudHarness(table, size=size), table.join("Bo")
    table.run(0.5)
    assert any("Stand by a fallen friend" in words for words in harness.words())
    table.run_until(lambda: standing_enemies(table.world), 10)
    strike_down(table.room.match, table.world.fighters[bo.me.id])
    table.run(0.9)
    assert {"Wave 5", "Ox King", "Down", "Bo is down! Stand by them"} <= set(harness.words())
    assert_tidy(harness)
    harness.hold(pygame.K_TAB)
    assert {"Fighters: 2", "Wave 5"} <= set(harness.words())
    ann = table.world.fighters[harness.world.my_id]
    boons = ann.boons
    bless(table.room.match, ann, *BOONS)
    table.run(0.2)
    assert {boon.about for boon in BOONS.values()} <= set(harness.words())
    assert_tidy(harness)
    table.room.match.record(facts.BoonsSet(table.room.match.now, ann.id, boons))
    harness.send(pygame.KEYUP, key=pygame.K_TAB, mod=0)
    table.run(0.1)
    clear_wave(table)
    assert "Stand on an offering to take its boon" in harness.words() and "Imp" not in harness.words()
    table.room.match.end_match()
    table.run(1.5)
    assert {"You reached wave 5", "Boss slayer"} <= set(harness.words())


def test_someone_alone_is_warned_of_the_last_second_wind_and_beats_nobody_to_an_award(tmp_path):
    table = table_for(tmp_path, "countdown = 0\nwave_size = 0.1")
    harness, match = HudHarness(table), table.room.match
    match.impacts.tallies[harness.world.my_id]["damage"] = 50
    for words in ("Second wind!", "Your last second wind!", "You reached wave 1"):
        table.run(1)
        strike_down(match, table.world.fighters[harness.world.my_id])
        table.run(3)
        assert words in harness.words()
    assert "Most damage" not in harness.words()


def test_a_revival_is_told_to_both_and_the_fallen_keep_their_own_column(tmp_path):
    table = table_for(tmp_path, "revive_time = 5\nwave_size = 0.1")
    ann, bo = HudHarness(table), HudHarness(table, "Bo")
    table.run(3.2)
    table.place((ann.player, 0, 0), (bo.player, 1, 0))
    strike_down(table.room.match, table.world.fighters[ann.world.my_id])
    ann.hud.following = bo.world.my_id
    table.run(0.7)
    assert "You are being revived" in ann.words() and "Down" not in ann.words()
    assert "Reviving Ann: stay in the ring" in bo.words()


def test_the_profile_keeps_the_best_wave_and_an_old_one_keeps_its_counts(tmp_path):
    path = Profile().path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"version": 1, "characters": {"monk": {"knock_outs": 7}}}))
    for start, best in ((6, 7), (2, 7)):
        table = table_for(
            tmp_path, f"starting_wave = {start}\nwave_size = 0.1\ncountdown = 0\nbreak_time = 3"
        )
        harness = HudHarness(table, character="monk")
        table.run(0.5)
        clear_wave(table)
        table.run(3.5)
        table.room.match.end_match()
        table.run(0.5)
        said = " ".join(harness.words())
        assert ("A new best as Monk: wave 7!" if start == 6 else "Your best as Monk: wave 7") in said
        assert (Profile().record("monk").best_wave, Profile().record("monk").knock_outs) == (best, 7)


def test_every_enemy_has_a_figure_of_its_own_and_every_boon_an_icon():
    kinds = kinds_of(load_rules("waves"))
    assert [enemies.figure_of(kind) for kind in kinds] == [kind.name for kind in kinds]
    heights = {
        kind.boss: enemies.draw(kind.name, enemies.STRIKING, True, 40).surface.height for kind in kinds
    }
    assert heights[True] > 2 * heights[False]
    assert all(f"boon-{name}" in sheet("modes/waves") for name in BOONS)


def test_every_announcement_has_a_sound():
    names = ("wave", "boss", "boss-rage", "boss-down", "wave-cleared", "boon", "friend-down", "revived")
    for name in (*names, "second-wind", "thunder", "firecracker"):
        assert (ASSETS / "sounds" / f"{name}.ogg").exists()


def test_an_enemy_is_drawn_where_it_stands():
    view = ViewHarness("waves", ("gatehouse",))
    view.put(view.world.my_id, 0, 0)
    view.settle()
    box = pygame.Rect(view.world_view.camera.to_screen(3.6, -2), (30, 40))
    before = pygame.Vector3(pygame.transform.average_color(view.surface, box)[:3])
    view.match.roster.summon(view.world.rules.cast[-1], 50, (), (4, 0))
    view.run(1, dt=0.05)
    assert before.distance_to(pygame.transform.average_color(view.surface, box)[:3]) > 40


def test_a_gate_opens_its_doors_for_a_squad_and_shuts_them_behind_it():
    view = ViewHarness("waves", ("gatehouse",))
    view.put(view.world.my_id, 11, 0)
    view.settle()
    view.match._phase_number += 1  # the real mode falls silent
    view.match.roster.dismiss_all()
    index = gates(view.world.arena).index((31, 10))

    def is_shut(seconds, **progress):
        view.match.record(facts.ModeSet(view.match.now, (0, 0), Progress(**progress).packed()))
        view.run(seconds, dt=0.05)
        red, _green, blue, _alpha = view.surface.get_at(view.world_view.camera.to_screen(15.5, -0.3))
        return red > blue + 50  # the talisman across the doors

    assert is_shut(1)
    assert not is_shut(0.8, open_gates=1 << index, squad_at=view.match.now + 1100)
    assert not is_shut(0.2) and is_shut(1)


def test_the_window_survives_whatever_a_broken_server_says(tmp_path):
    dice, view = random.Random(1), ViewHarness("waves", ("gatehouse",))
    table = table_for(tmp_path, "countdown = 0")
    harness = HudHarness(table)
    view.settle()
    for match in (view.match, table.room.match):
        match._phase_number += 1  # the real mode falls silent
    for _ in range(40):
        numbers = (0, 1, 2, 5, 64, -1, 4000, 2**48, -(2**48))
        state = tuple(dice.choice(numbers) for _ in range(dice.choice((0, 3, 7, 8, 13, 20, 64))))
        boons, id = tuple(dice.choice((0, 1, 2**48)) for _ in range(dice.randrange(14))), dice.randint(1, 4)
        what = dice.choice(("boon", "revived", "thunder", "boss-rage", "friend-down", "wave"))
        for match in (view.match, table.room.match):
            match.record(facts.Summoned(match.now, 2 + id % 3, dice.randrange(40), 100_000, boons, 0, 0))
            match.record(facts.BoonsSet(match.now, id, boons))
            match.record(facts.ModeSet(match.now, (0, 0), state))
            match.record(facts.Announced(match.now, what, id, dice.choice((0, 1, 2**48))))
        view.frame(0.05)
        table.run(0.1)
        harness.cards()
    assert view.world.phase is harness.world.phase is Phase.FIGHT


def test_pointing_at_a_bosss_head_aims_at_its_feet():
    view = ViewHarness("waves", ("gatehouse",), character="monk")
    view.put(view.world.my_id, 0, 0)
    view.settle()
    boss = view.match.roster.summon(view.world.rules.cast[-1], 500, (), (5, 0))
    view.frame()
    view.click(view.world_view.camera.to_screen(5.3, -2.7), pygame.BUTTON_RIGHT)
    view.run(0.8, dt=0.05)
    assert boss.wounds
