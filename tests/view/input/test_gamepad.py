"""The real window, worked by SDL's virtual gamepad."""

import json
import math
import shutil

import pygame
import pytest

from game.client import events
from game.client.dojo.session import Conduct
from game.client.replay import shelf
from game.sim.facts import KnockedOut, Phase
from game.view.input import stick_aim
from game.view.input.bindings import GAMEPAD_DEFAULTS, Action
from game.view.input.gamepad import button_label
from game.view.scenes.dojo import DojoMenu, DojoScene
from game.view.scenes.match import MatchScene
from game.view.scenes.preferences import with_name
from game.view.scenes.replay_viewer import ReplayViewer
from game.view.scenes.replays import ReplayList
from game.view.scenes.title import Title
from game.view.settings import SettingsFile
from game.view.text.language import _
from tests.support.gamepads import VirtualGamepad
from tests.support.table import Table
from tests.view.hud.test_hud import fight
from tests.view.input.test_fighting_keys import Hands
from tests.view.scenes.test_party_screens import Seated
from tests.view.scenes.test_replay_screens import SAMPLE

DPAD = {"up": pygame.K_UP, "down": pygame.K_DOWN, "left": pygame.K_LEFT, "right": pygame.K_RIGHT}


@pytest.fixture
def plug_in(window):
    pads = []

    def plug_in():
        pads.append(VirtualGamepad(window.update))
        return pads[-1]

    yield plug_in
    for pad in pads:
        pad.unplug()


@pytest.fixture
def pad(plug_in):
    return plug_in()


def choose(window, pad, name):
    for _step in window.top.page.controls:
        if window.top.page.focused.name != _(name):
            pad.press("rb")
    assert window.top.page.focused.name == _(name)
    pad.press("a")


@pytest.fixture
def dojo(window, pad):
    """In free practice. It has `seen`, for the events of the fight."""
    choose(window, pad, "Dojo")
    scene = window.reach(DojoScene)
    scene.dojo.practise(Conduct.STAND)
    window.until(lambda: scene.world_view.ready and scene.player.me.alive)
    scene.seen, update = [], scene.update
    scene.update = lambda dt: (update(dt), scene.seen.extend(scene.player.world.events))
    return scene


def own(dojo, kind):
    return [event for event in dojo.seen if isinstance(event, kind) and event.fighter is dojo.player.me]


def test_the_dpad_and_the_stick_move_by_what_is_seen_and_repeat_when_held(window, pad):
    def focused():
        return window.top.page.focused.name

    pad.press("down", "down", "right")
    assert focused() == "Join"
    pad.tilt("left", 0.4, 0.9)
    pad.tilt("left", 0.7, 0.7)
    assert focused() == "Editor"
    window.play(0.45)
    assert focused() == "Replays"
    pad.tilt("left", 0, 0)
    pad.press("a")
    assert isinstance(window.top, ReplayList)
    pad.press("b")
    assert isinstance(window.top, Title)


@pytest.mark.parametrize(
    "path", ["", "Host", "Join", "Help", "Replays", "Settings", "Settings/Controls", "Settings/Gamepad"]
)
def test_the_dpad_reaches_every_control(window, pad, path):
    for name in filter(None, path.split("/")):
        choose(window, pad, name)
    assert out_of_reach(window.top.page) == window.layout_faults() == []


def test_a_party_is_run_from_its_lobby(window, pad):
    table = Table("deathmatch")
    seated = Seated(window, table, table.join("Ann", room="Den", private=True, secret=b"Ann"))
    pad.tilt("left", 1, 0)
    seated.run(0.2)
    assert seated.player.me.walking and any("Press Start" in each for each in window.app.notices.showing)
    pad.tilt("left", 0, 0)
    pad.press("start")
    assert out_of_reach(window.top.page) == []
    for name in ("Match settings", "Members", "Name, colour"):
        choose(window, pad, name)
        assert out_of_reach(window.top.page) == []
        pad.press("b")
    choose(window, pad, "Chat")
    pad.press("a", "start")
    seated.run()
    assert [line.text for line in seated.player.chat] == ["q"]
    pad.press("start")
    choose(window, pad, "Start")
    seated.reach(Phase.FIGHT)


def out_of_reach(page):
    reached = [page.focused]
    for control in reached:
        for name, key in DPAD.items():
            if name in ("up", "down") or not hasattr(control, "options"):
                page.focus(control)
                page.handle(pygame.Event(pygame.KEYDOWN, key=key, mod=0, pad=name))
                reached += [page.focused] * (page.focused not in reached)
    return [control.name for control in page.controls if control not in reached]


def test_a_name_is_typed_on_the_screen_keyboard(window, pad):
    window.app.settings.name, named = "", []
    with_name(window.app, lambda: named.append(window.app.settings.name))
    pad.press("a", "lt", "a", "lt", "right", "a", "x", "y", "down", "a", "start")
    assert named == ["Q s"] and not window.app.screen_keyboard


def test_a_real_key_puts_the_screen_keyboard_away(window, pad):
    choose(window, pad, "Settings")
    choose(window, pad, "Name")
    assert window.app.screen_keyboard
    window.key(pygame.K_BACKSPACE)
    assert (window.app.screen_keyboard, window.app.settings.name) == (None, "Me")


def test_the_left_stick_walks_outside_its_dead_zone(window, pad, dojo):
    me, hero = dojo.player.me, dojo.dojo.training.hero
    orders = hero.orders
    pad.tilt("left", 0.15, -0.15)
    window.play(0.2)
    assert not me.walking
    pad.tilt("left", -0.9, 0.05)
    window.play(0.3)
    assert me.walking and math.cos(me.facing) < -0.999
    pad.tilt("left", -0.05, 0.1)
    window.play(0.2)
    assert not me.walking and hero.orders == orders + 2


def test_a_key_moves_the_fighter_in_its_own_frame(window, dojo):
    window.post(pygame.KEYDOWN, key=pygame.K_a, mod=0)
    window.update()
    assert dojo.player.me.walking


def test_the_right_stick_aims_and_the_dash_follows_the_left(window, pad, dojo):
    me = dojo.player.me
    pad.tilt("right", 0, 1)
    pad.press("rt")
    window.play(0.7)
    assert math.sin(own(dojo, events.WindUp)[0].angle) > 0.99
    pad.hold("lt")
    window.play(0.2)
    assert me.guarding
    pad.hold("lt", False)
    window.play(0.3)
    assert not me.guarding
    pad.tilt("left", -1, 0)
    x, y = me.x, me.y
    pad.press("lb", "b")
    (dash,) = own(dojo, events.Dash)
    assert dash.x < x - 1 and dash.y == pytest.approx(y, abs=0.05)
    assert window.top is dojo


@pytest.mark.parametrize("how", ["start", "focus", "unplug"])
def test_the_walk_stops_when_the_gamepad_loses_the_fight(window, pad, dojo, how):
    pad.tilt("left", -1, 0)
    assert dojo.player.me.walking
    if how == "start":
        pad.press("start")
    elif how == "focus":
        window.post(pygame.WINDOWFOCUSLOST)
        pad.tilt("left", 0, 1)
    else:
        pad.unplug()
    window.play(0.2)
    assert isinstance(window.top, DojoScene if how == "focus" else DojoMenu)
    hero = dojo.player.world.prediction.fighter
    assert hero.position(math.inf) == pytest.approx((dojo.player.me.x, dojo.player.me.y), abs=0.1)


def test_the_gamepad_touched_last_has_the_controls(window, pad, plug_in, dojo):
    second, bindings = plug_in(), window.app.settings.bindings
    assert any("connected" in notice for notice in window.app.notices.showing)
    pad.tilt("left", -1, 0)
    second.tilt("left", 1, 0)
    assert bindings.left_stick == (-1, 0)  # not while the first is held
    pad.tilt("left", 0, 0)
    second.tilt("left", 0.3, 0)
    assert bindings.left_stick == (0, 0)  # nor by drifting
    second.tilt("left", 0, 1)
    pad.unplug()
    window.update()
    assert bindings.left_stick == (0, 1) and window.top is dojo


@pytest.mark.parametrize("wanted", [True, False])
def test_a_hit_rumbles_unless_that_is_turned_off(window, pad, dojo, monkeypatch, wanted):
    felt, rumble = [], window.app.gamepads.rumble
    monkeypatch.setattr(window.app.gamepads, "rumble", lambda *motors: felt.append((rumble(*motors), motors)))
    window.app.settings.rumble = wanted
    dojo.dojo.practise(Conduct.ATTACK)
    while not own(dojo, events.Hit) and dojo.dojo.training.now < 20_000:
        window.app.frame(0.1)
    assert own(dojo, events.Hit) and bool(felt) == wanted


def test_prompts_follow_the_device_that_was_used_last(window, pad):
    choose(window, pad, "Help")
    assert "Left stick" in window.words and "RT" in window.words and not pygame.mouse.get_visible()
    assert "cursor" not in window.words
    window.post(pygame.MOUSEMOTION, pos=(5, 5), rel=(1, 0), buttons=(0, 0, 0))
    window.update()
    assert "RT" in window.words
    window.post(pygame.MOUSEMOTION, pos=(25, 5), rel=(20, 0), buttons=(0, 0, 0))
    pad.tilt("right", 0.1, 0.2)
    assert "Right click" in window.words and "RT" not in window.words and pygame.mouse.get_visible()


@pytest.mark.parametrize(
    ("name", "label"),
    [("Xbox 360 Controller", "RT"), ("PS5 Controller", "R2"), ("Nintendo Switch Pro", "ZR")],
)
def test_a_button_is_called_what_its_maker_prints_on_it(name, label):
    assert button_label("rt", name) == label


def test_buttons_are_rebound_swapped_and_kept(window, pad):
    for name in ("Settings", "Gamepad", "LB"):
        choose(window, pad, name)
    pad.tilt("left", 0, 1)
    pad.tilt("left", 0, 0)
    pad.press("rt")
    choose(window, pad, "Y")
    pad.press("start")
    choose(window, pad, "RB")
    pad.press("b")
    changed = {Action.DASH: "rt", Action.ATTACK: "lb", Action.SKILL: "b"}
    assert SettingsFile().settings.bindings.buttons == {**GAMEPAD_DEFAULTS, **changed}
    choose(window, pad, "Restore defaults")
    assert SettingsFile().settings.bindings.buttons == GAMEPAD_DEFAULTS


def test_a_wrong_button_in_the_file_is_named_and_the_rest_is_kept(window, home):
    home.mkdir(exist_ok=True)
    stored = {"version": 1, "bindings": {"dash": "w"}, "Gamepad": {"Dash": " RT", "guard": "start"}}
    (home / "settings.json").write_text(json.dumps(stored))
    file = SettingsFile()
    (notice,), bindings = file.take_notices(), file.settings.bindings
    assert "gamepad.guard" in notice and bindings.inputs[Action.DASH] == "w"
    assert bindings.buttons == {**GAMEPAD_DEFAULTS, Action.DASH: "rt", Action.ATTACK: "lb"}


def test_from_the_title_to_a_match_a_new_character_a_chat_line_and_back(window, pad):
    window.app.settings.bots = 1
    pad.press("a")
    match = window.reach_match()
    picker = match.hud.picker
    window.until(lambda: picker.offered)
    before = picker.chosen
    pad.press("right")
    assert picker.chosen != before
    pad.press("up", "b")
    assert not (match.hud.typing or window.app.screen_keyboard)
    pad.press("up", "a", "start")
    window.until(lambda: [line.text for line in match.player.chat] == ["q"])
    assert isinstance(window.top, MatchScene) and not match.hud.typing
    pad.press("start")
    choose(window, pad, "Leave match")
    window.reach(Title)


def error_of_aim(degrees, helped=True, reach=9):
    """The enemy stands 6 units due east, and the stick points `degrees` away from it."""
    hands = Hands()
    hands.table.place((hands.bo, 6, 0))
    stick = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)) * stick_aim.TILT
    (x, y), _on_enemy = stick_aim.target(hands.player.world, hands.player.me, stick, 0, reach, helped)
    return math.degrees(math.atan2(y, x))


def test_aim_help_narrows_a_near_miss_and_leaves_the_rest_alone():
    assert 1 < error_of_aim(6) < 3.5
    assert error_of_aim(25) == pytest.approx(25)
    assert error_of_aim(6, helped=False) == pytest.approx(6)
    assert error_of_aim(6, reach=3) == pytest.approx(6)


def test_a_replay_is_paused_skipped_followed_and_left(window, pad):
    shelf.folder().mkdir(parents=True)
    shutil.copy(SAMPLE, shelf.folder())
    choose(window, pad, "Replays")
    window.until(lambda: window.top.listing.rows)
    pad.press("a")
    viewer = window.reach(ReplayViewer)
    pad.press("a", "y")
    playback, followed = viewer.playback, viewer.world_view.followed
    before = playback.world.time
    pad.press("rt", "rb")
    assert playback.paused and playback.speed > 1 and playback.world.time == pytest.approx(before + 5000)
    assert viewer.world_view.followed != followed
    pad.tilt("left", 1, 0)
    assert viewer.world_view.free
    pad.tilt("left", 0, 0)
    x, y = viewer.world_view.free
    pad.press("left", "up")
    stopped = viewer.world_view.free
    window.play(0.2)
    assert stopped[0] < x and stopped[1] < y and viewer.world_view.free == stopped
    pad.press("b")
    assert window.top is not viewer


def test_the_dpad_changes_the_character_of_a_player_who_is_out_and_leaves_the_camera(window, pad):
    table = Table("last-standing", bots=3)
    seated = Seated(window, table, table.join("Ann"))
    match, scene = table.room.match, seated.scene
    match.start(0)
    seated.run()
    match.record(KnockedOut(match.now, seated.player.me.id, 0))
    seated.run(2)
    chosen = scene.hud.picker.chosen
    pad.press("right")
    assert scene.hud.picker.chosen != chosen and scene.world_view.followed


def test_a_plays_again_after_game_over():
    table, harness, _match = fight("classic")
    harness.hurt(harness.world.my_id, harness.bo.me.id)
    table.run(0.3)
    assert "Game over" in harness.words()
    harness.hud.handle(pygame.Event(pygame.KEYDOWN, key=pygame.K_SPACE, pad="a", repeat=False))
    table.run(0.3)
    assert harness.player.me.alive
