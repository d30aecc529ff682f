import json
import sys

import pygame
import pytest

from game.view.app import Scene
from game.view.input.bindings import Action, Bindings
from game.view.input.keyboard import by_place, key_label, place_typing
from game.view.scenes.watching import watching_help
from game.view.settings import SettingsFile
from tests.support.layouts import LAYOUTS


def key(code, mod=0, kind=pygame.KEYDOWN):
    return by_place(pygame.Event(kind, key=code, mod=mod))


def store(home, version, **bindings):
    home.mkdir(exist_ok=True)
    (home / "settings.json").write_text(json.dumps({"version": version, "bindings": bindings}))


def test_pygame_tells_where_the_layout_has_a_character():
    pygame.display.init()
    assert [place_typing(character) for character in "q;7ф"] == ["q", ";", "7", None]


def test_scenes_get_letters_by_their_place_under_every_layout(window, keyboard):
    heard = []
    listener = Scene(window.app)
    listener.handle = lambda event: event.type == pygame.KEYDOWN and heard.append(chr(event.key))
    window.app.push(listener)
    for layout in LAYOUTS:
        keyboard.switch(layout)
        heard.clear()
        for place in "wasdqetjkl":
            keyboard.tap(window, place)
        assert "".join(heard) == "wasdqetjkl", layout


def test_a_key_bound_under_one_layout_works_under_all_after_a_restart(window, keyboard):
    keyboard.switch("thai")
    window.press("Settings", "Controls", "Space")
    keyboard.tap(window, "y")  # it types a combining mark
    for layout in LAYOUTS:
        keyboard.switch(layout)
        file = SettingsFile()
        assert file.take_notices() == []
        for mod in (0, pygame.KMOD_LCTRL):
            actions = [file.settings.bindings.pressed(by_place(keyboard.event(p, mod=mod))) for p in "yt"]
            assert actions == [Action.DASH, Action.TEAM_CHAT], layout


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("mod", [pygame.KMOD_LCTRL, pygame.KMOD_LGUI])
def test_each_shortcut_is_on_its_letter_or_else_in_its_us_place(keyboard, layout, mod):
    keyboard.switch(layout)
    for letter in "acvx":
        places = [p for p in keyboard.keys if by_place(keyboard.event(p, mod=mod)).key == ord(letter)]
        assert places == [
            LAYOUTS["us"][LAYOUTS[layout].index(letter)] if letter in LAYOUTS[layout] else letter
        ]


def test_select_all_works_in_a_field_under_a_russian_layout(window, keyboard):
    keyboard.switch("russian")
    window.press("Settings", "Name")
    keyboard.tap(window, "a", pygame.KMOD_LCTRL, text="Ф")  # X11 sends the letter too
    window.type("Иван")
    keyboard.tap(window, "e", pygame.KMOD_LCTRL | pygame.KMOD_RALT, text="é")  # AltGr on Windows
    assert window.app.settings.name == "Иванé"


def test_a_key_is_let_go_though_the_layout_changed_while_it_was_down(keyboard):
    bindings = Bindings({Action.SCORES: "q"})
    keyboard.switch("azerty")
    bindings.track(by_place(keyboard.event("q")))
    assert bindings.held(Action.SCORES)
    keyboard.switch("russian")
    bindings.track(by_place(keyboard.event("q", pygame.KEYUP, pygame.KMOD_LCTRL)))
    assert not bindings.held(Action.SCORES)


@pytest.mark.parametrize("scancode", [pygame.KSCAN_CAPSLOCK, pygame.KSCAN_GRAVE])
def test_a_key_that_the_system_turned_into_esc_is_esc(keyboard, scancode):
    assert (
        by_place(pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE, scancode=scancode)).key == pygame.K_ESCAPE
    )


def test_plus_and_minus_are_also_where_they_are_printed(keyboard):
    keyboard.switch("german")
    assert [chr(by_place(keyboard.event(place)).key) for place in "]/-="] == list("+--=")


@pytest.mark.parametrize(
    ("layout", "labels"),
    [
        ("us", "QWY;-"),
        ("azerty", "AZYM)"),
        ("german", "QWZÖß"),
        ("dvorak", "',FS["),
        ("greek", "QWY;-"),
        ("thai", "QWY;-"),
    ],
)
def test_prompts_show_what_is_printed_on_the_key(keyboard, layout, labels):
    keyboard.switch(layout)
    assert "".join(map(key_label, "qwy;-")) == labels
    assert Bindings({Action.DASH: "q"}).label(Action.DASH) == labels[0]
    assert f"press {labels[0]} and" in watching_help()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_binding_of_version_1_stays_on_its_key(home, keyboard, layout):
    for place, character in zip(LAYOUTS["us"], LAYOUTS[layout], strict=True):
        if character == " ":
            continue
        keyboard.switch(layout)
        store(home, 1, dash=character, team_chat="f5")
        file = SettingsFile()
        displaced = {"q": "Skill", "e": "Special", "f": "Guard"}.get(place)
        told = [notice.partition(",")[0] for notice in file.take_notices()]
        assert told == ([f"{displaced} is now on Space"] if displaced else [])
        assert file.settings.bindings.pressed(keyboard.event(place)) is Action.DASH
        if place in "qm":
            keyboard.switch("us")
            file.settings.look = 1
            file.save()
            assert SettingsFile().settings.bindings.inputs == file.settings.bindings.inputs


@pytest.mark.parametrize(("layout", "character", "place"), [("russian", "ф", "a"), ("thai", "ั", "y")])
def test_a_letter_of_a_layout_that_is_not_in_use_finds_its_place_later(
    home, keyboard, layout, character, place
):
    store(home, 1, dash=character)
    file = SettingsFile()
    assert file.settings.bindings.label(Action.DASH) in ("Ф", "U+0E31")
    keyboard.switch(layout)
    file.settings.bindings.track(by_place(keyboard.event(place)))
    assert file.settings.bindings.held(Action.DASH)
    file.save()
    keyboard.switch("us")
    assert SettingsFile().settings.bindings.pressed(keyboard.event(place)) is Action.DASH


def test_keypad_keys_reach_scenes_as_their_twins(keyboard, monkeypatch):
    keypad = pygame.K_KP_ENTER, pygame.K_KP_MINUS, pygame.K_KP_8, pygame.K_KP_PERIOD
    digits = [pygame.K_RETURN, pygame.K_MINUS, pygame.K_8, pygame.K_PERIOD]
    monkeypatch.setattr(sys, "platform", "linux")
    assert [key(code, pygame.KMOD_NUM).key for code in keypad] == digits
    assert [key(code).key for code in keypad] == [*digits[:2], pygame.K_UP, pygame.K_DELETE]
    monkeypatch.setattr(sys, "platform", "darwin")
    assert [key(code).key for code in keypad] == digits


def test_twins_share_a_binding_unless_each_has_its_own(keyboard):
    bindings = Bindings({Action.SCORES: "keypad 1"})
    assert bindings.pressed(key(pygame.K_KP_ENTER)) is Action.CHAT
    bindings.track(key(pygame.K_1))
    assert bindings.held(Action.SCORES)
    bindings.bind(Action.DASH, "keypad enter")
    assert bindings.pressed(key(pygame.K_KP_ENTER)) is Action.DASH
    assert bindings.pressed(key(pygame.K_RETURN)) is Action.CHAT
