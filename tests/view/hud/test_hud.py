import itertools

import pygame
import pytest

from game.sim import facts
from game.view.hud.cards import Card
from game.view.hud.lag import LagWarning
from game.view.text.language import set_language
from net import State
from tests.support.hud_harness import HudHarness, assert_tidy
from tests.support.network import Weather
from tests.support.table import Table


def fight(mode="deathmatch", **options):
    table = Table(mode, room_size=256, arenas=("field" if mode == "classic" else "temple",))
    harness = HudHarness(table, **options)
    harness.bo = table.join("Bo")
    table.run(4.5 if mode != "classic" else 0.3)
    return table, harness, table.room.match


def knock_out_newcomers(harness, count, name="Extra"):
    match = harness.table.room.match
    for _ in range(count):
        harness.hurt(match.roster.enter(name, bot=True).id, harness.world.my_id)
        harness.table.run(0.1)


def test_game_over_and_play_again():
    table, harness, _match = fight("classic")
    assert "Game over" not in harness.words()
    harness.hurt(harness.world.my_id, harness.bo.me.id)
    table.run(0.3)
    assert {"Game over", "Knocked out by", "Bo", "Play again"} <= set(harness.words())
    assert not harness.click((5, 300))
    table.run(0.3)
    assert not harness.player.me.alive
    assert harness.click(harness.hud.knock_out_card.button.center)
    table.run(0.3)
    assert harness.player.me.hp == 100
    assert "Game over" not in harness.words()


def test_health_killer_and_the_wait_to_respawn():
    table, harness, _match = fight()
    harness.hurt(harness.world.my_id, harness.bo.me.id, 75)
    table.run(0.2)
    assert "75" in harness.words()
    harness.hurt(harness.world.my_id, harness.bo.me.id)
    table.run(1)
    assert {"Knocked out by", "Back in 2"} <= set(harness.words())
    table.run(2)
    assert "Knocked out by" not in harness.words()


def test_streaks_show_in_the_feed_and_then_expire():
    table, harness, _match = fight()
    knock_out_newcomers(harness, 3)
    table.run(0.3)
    assert {"×3", "You knocked out Extra 3  ·  3 in a row!"} <= set(harness.words())
    table.run(6)
    assert "×3" not in harness.words()


def test_leaving_is_told_once():
    table, harness, _match = fight()
    harness.bo.close()
    table.run(0.5)
    assert "Bo left" in harness.words()
    assert "The ring" not in harness.words()


def test_a_refused_attack_says_why():
    table, harness, _match = fight("classic")
    harness.player.move_to(19, 19)
    table.run(0.1)
    harness.player.attack(0, 0)
    table.run(0.1)
    assert "Stand still to attack" in harness.words()


@pytest.mark.parametrize(("x", "side"), [(-19, -1), (19, 1), (3, 0)])
def test_an_arrow_points_to_an_attacker_only_off_screen(x, side):
    table, harness, _match = fight("classic")
    table.place((harness.player, 0, 0), (harness.bo, x, 0))
    harness.bo.attack(0, 0)
    table.run(0.3)
    arrows = [rect.centerx - 480 for _card, rect in harness.cards() if rect.centery == 270]
    assert [offset // abs(offset) for offset in arrows] == [side] * abs(side)


def test_the_scoreboard_of_a_full_room_scrolls_and_always_has_your_row():
    table, harness, match = fight(weather=Weather(rtt=0.08))
    for number in range(254):
        fighter = match.roster.enter(f"F{number}", bot=True)
        match.record(facts.StatsSet(match.now, fighter.id, 0, 1, number, 0, 0, 0))
    table.run(0.5)
    harness.hold(pygame.K_TAB)
    assert {"F0", "Ann", "255", str(harness.player.me.ping)} <= set(harness.words())
    assert harness.player.me.ping >= 70
    harness.send(pygame.MOUSEWHEEL, y=-1000)
    assert {"F253", "Bo", "242–256 of 256: scroll for more"} <= set(harness.words())
    harness.send(pygame.WINDOWFOCUSLOST)
    table.run(0.05)
    assert "Ping" not in harness.words()


def test_results_then_the_next_countdown():
    table, harness, _match = fight()
    knock_out_newcomers(harness, 15)
    table.run(0.5)
    assert {"You win!", "Next match in 8"} <= set(harness.words())
    table.run(8)
    assert {"3", "15 knock-outs win"} <= set(harness.words())


def test_the_controls_go_once_they_have_been_tried():
    table, harness, match = fight()
    harness.settings.seen_controls = False
    harness.player.move_to(0, 0)
    harness.player.attack(0, 0)
    table.run(7)
    assert {"Right click", "Attack"} <= set(harness.words())
    assert {"Guard", "Skill", "Special"} <= set(harness.words())
    fighter = match.world.fighters[harness.world.my_id]
    fighter.gain_charge(9999)
    match.record(fighter.describe_body(match.now, match.world.rules))
    for move in (harness.player.dash, harness.player.guard, harness.player.skill, harness.player.special):
        table.run(1)
        move(0, 0)
    table.run(7)
    assert harness.settings.seen_controls
    assert "Right click" not in harness.words()


def test_the_overlay_reports_the_link_and_a_banner_its_loss():
    table, harness, _match = fight(weather=Weather(rtt=0.12))
    harness.hud.frame_seconds = 0.0042
    harness.press(pygame.K_F3)
    table.run(0.6)
    words = harness.words()
    assert {"UDP", "4.2 ms", "0%"} <= set(words)
    assert 110 < int(words[words.index("Round trip") + 1].split()[0]) < 140
    harness.player.host.cut()
    table.run_until(lambda: harness.player.link.state is State.RECONNECTING)
    assert "Connection lost. Reconnecting (try 1)" in harness.words()


def test_a_watcher_is_told_whom_the_camera_follows():
    _table, harness, _match = fight(watch=True)
    harness.hud.following = harness.bo.me.id
    assert {"Watching Bo", str(harness.bo.me.max_hp)} <= set(harness.words())


def test_a_quiet_frame_paints_nothing(monkeypatch):
    table, harness, _match = fight("classic")
    harness.hold(pygame.K_TAB)
    before = harness.words()
    table.run(0.05)
    monkeypatch.setattr(Card, "__init__", None)
    assert harness.words() == before


@pytest.mark.parametrize(
    ("mode", "language", "size"),
    [
        ("deathmatch", "en", (960, 540)),
        ("deathmatch", "zh", (3840, 2160)),
        ("teams", "en", (1024, 768)),
        ("teams", "zh", (960, 540)),
        ("last-standing", "en", (1920, 1080)),
        ("classic", "zh", (1280, 720)),
    ],
)
def test_nothing_is_clipped_or_overlaps(mode, language, size, request):
    request.addfinalizer(lambda: set_language("en"))
    set_language(language)
    wide = {"en": "W", "zh": "龍"}[language] * 16
    table, harness, match = fight(mode, name=wide, size=size)
    harness.settings.seen_controls = False
    harness.press(pygame.K_F3)
    for spot in range(len(match.world.pickups_back)):
        match.record(facts.PickedUp(match.now, harness.world.my_id, spot))
    knock_out_newcomers(harness, 11, wide)
    harness.say(wide * 12)
    assert_tidy(harness)
    harness.press(pygame.K_RETURN)
    assert_tidy(harness)
    harness.hurt(harness.world.my_id, match.roster.enter(wide).id)
    table.run(0.4)
    assert_tidy(harness)
    harness.press(pygame.K_ESCAPE)
    harness.hold(pygame.K_TAB)
    assert_tidy(harness)
    match.record(facts.PhaseChanged(match.now, facts.Phase.RESULTS, match.now + 8000, 2, 1))
    table.run(0.8)
    harness.press(pygame.K_RETURN)
    assert_tidy(harness)


LAG_WARNING = "Ping over 400 ms: attacks may miss"


@pytest.mark.parametrize(
    ("rtt", "most_rewind", "warning"),
    [
        (0.35, 400, []),
        (0.45, 400, [LAG_WARNING]),
        (0.45, 600, []),
        (0.25, 200, ["Ping over 200 ms: attacks may miss"]),
    ],
)
def test_a_round_trip_beyond_the_servers_rewind_is_told(rtt, most_rewind, warning):
    table = Table(most_rewind=most_rewind)
    harness = HudHarness(table, weather=Weather(rtt=rtt))
    table.run(4)
    assert [words for words in harness.words() if "may miss" in words] == warning


def test_the_lag_warning_ignores_a_spike_and_does_not_flicker_at_the_limit():
    warning = LagWarning()

    def shown(*round_trips, most_rewind=400):
        """One for each second."""
        states = []
        for rtt in round_trips:
            warning.update(1, rtt, most_rewind)
            states.append(warning.shown)
        return states

    assert not any(shown(0.9, 0.1, 0.9, 0.1) + shown(0.9, 0.9, 0.9, most_rewind=0))
    assert shown(0.41, 0.41)[-1]
    assert all(shown(*[0.39] * 20, 0.41, 0.1, 0.1, 0.41))
    assert not shown(*[0.1] * 5)[-1]


@pytest.mark.parametrize(("names", "most"), [(["Pest"], 3), ([f"Pest {n}" for n in range(20)], 6)])
def test_joining_and_leaving_in_a_loop_floods_neither_screen_nor_ears(names, most):
    table, harness, match = fight()
    table.run(10)
    heard, lines = [], set()
    harness.sound.play = lambda name, *_place: heard.append(name)
    table.each_frame.append(lambda: harness.sound.hear(harness.world, harness.camera))
    for name in itertools.islice(itertools.cycle(names), 20):
        pest = match.roster.enter(name)
        table.run(0.1)
        match.roster.leave(pest)
        table.run(0.1)
        lines |= {words for words in harness.words() if "Pest" in words and not words[0].isdigit()}
    assert 2 <= heard.count("entered") + heard.count("left") <= most
    assert heard.count("spawn") + heard.count("knock_out") <= most
    assert 2 <= len(lines) <= most and all(line.endswith(("joined", "left")) for line in lines)
    table.run(0 if len(names) == 1 else 5)  # one name's loop costs the others nothing
    table.join("Friend")
    table.run(0.3)
    assert "Friend joined" in harness.words()


def test_a_board_that_is_slow_to_paint_appears_whole_and_soon(monkeypatch):
    _table, harness, _match = fight()
    monkeypatch.setattr("game.view.hud._BUDGET", 1e-9)  # one card at a time

    def picture():
        harness.surface.fill("black")
        harness.hud.draw(harness.surface)
        return pygame.image.tobytes(harness.surface, "RGB")

    before, seen = picture(), []
    harness.hold(pygame.K_TAB)
    for _ in range(14):
        harness.hud.prepare(0)
        seen.append(picture())
    assert seen[0] == before != seen[-1] == picture()
    assert set(seen) == {before, seen[-1]}
