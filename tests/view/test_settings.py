import json

import pygame
import pytest

from game.view.bindings import RESERVED, Action, Bindings, input_of
from game.view.settings import RECENT_LIMIT, Settings, SettingsFile


@pytest.fixture
def path(home):
    pygame.display.init()  # key names are checked against the keyboard's
    home.mkdir()
    return home / "settings.json"


def test_changes_survive_a_restart(path):
    file = SettingsFile()
    file.settings.name, file.settings.music_volume = "李小龙", 0.25
    file.settings.bindings.bind(Action.DASH, "left shift")
    file.settings.remember_server("example.test:9000", "book")
    file.save()

    settings = SettingsFile().settings
    assert (settings.name, settings.music_volume) == ("李小龙", 0.25)
    assert settings.bindings.inputs[Action.DASH] == "left shift"
    assert settings.recent == [("example.test:9000", "book")]
    assert list(path.parent.iterdir()) == [path]


def test_nothing_is_written_until_something_changes(path):
    SettingsFile().save()
    assert not path.exists()


def test_a_file_saved_by_notepad_reads_the_same(path):
    text = '\ufeff\r\n{"Version": 1,\r\n\r\n "LANGUAGE": "ZH", "bindings": {"Dash": "Left Shift"}}  \r\n'
    path.write_bytes(text.encode())
    file = SettingsFile()
    assert not file.problem
    assert (file.settings.language, file.settings.bindings.inputs[Action.DASH]) == ("zh", "left shift")


def version_1(**values):
    return json.dumps({"version": 1, **values}).encode()


DAMAGE = {
    "line 1": b'{"version": 1, "name": "Le',
    "utf-8": b"\xff\xfe{}",
    "JSON object": b"[]",
    "recursion|Expecting value": b"[" * 50_000,
    "64 KiB": b" " * 70_000,
    "version": b'{"version": 2}',
    "colur: no such": version_1(colur=1),
    "look": version_1(look=99),
    "colour": version_1(colour=True),
    "frame_cap": version_1(frame_cap=0),
    "music_volume": version_1(music_volume=float("nan")),
    "shake": version_1(shake="no"),
    "recent": version_1(recent=["x"]),
    "unknown key name": version_1(bindings={"dash": "hyperdrive"}),
    "already in use": version_1(bindings={"dash": "tab"}),
    "escape": version_1(bindings={"dash": "escape"}),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_is_set_aside_whole(path, cause):
    path.write_bytes(DAMAGE[cause])
    file = SettingsFile()
    file.settings.name = "Mei"
    file.save()
    assert any(words in file.problem for words in cause.split("|"))
    assert file.set_aside.read_bytes() == DAMAGE[cause]
    assert SettingsFile().settings.name == "Mei"


def test_a_second_damaged_file_does_not_replace_the_first(path):
    for damage in ("first", "second"):
        path.write_text(damage)
        SettingsFile()
    assert sorted(kept.read_text() for kept in path.parent.iterdir()) == ["first", "second"]


def test_recent_servers_are_few_distinct_and_newest_first():
    settings = Settings()
    for number in [*range(20), 15]:
        settings.remember_server(f"host{number}", "brawl")
    assert [address for address, _ in settings.recent[:3]] == ["host15", "host19", "host18"]
    assert len(set(settings.recent)) == RECENT_LIMIT


def test_binding_a_used_input_swaps_the_two():
    bindings = Bindings()
    bindings.bind(Action.WALK, "mouse 3")
    assert bindings.pressed(pygame.Event(pygame.MOUSEBUTTONDOWN, button=3)) == Action.WALK
    assert bindings.pressed(pygame.Event(pygame.MOUSEBUTTONDOWN, button=1)) == Action.ATTACK


def test_nothing_stays_held_after_the_window_loses_focus():
    bindings = Bindings()
    bindings.track(pygame.Event(pygame.MOUSEBUTTONDOWN, button=1))
    assert bindings.held(Action.WALK)
    bindings.track(pygame.Event(pygame.WINDOWFOCUSLOST))
    assert not bindings.held(Action.WALK)


def test_every_key_that_can_be_bound_is_read_back(path):
    keys = {value for name, value in vars(pygame).items() if name.startswith("K_")} | set(map(ord, "éßфı²"))
    names = {input_of(pygame.Event(pygame.KEYDOWN, key=key)) for key in keys} - {None, *RESERVED}
    for name in names:
        bindings = Bindings()
        bindings.bind(Action.DASH, name)
        path.write_bytes(version_1(bindings=bindings.inputs))
        assert SettingsFile().settings.bindings.inputs[Action.DASH] == name
