import errno
import json
import os
import sys

import pygame
import pytest

from game.view.input.bindings import DEFAULTS, RESERVED, Action, Bindings, input_of
from game.view.settings import RECENT_LIMIT, Settings, SettingsFile
from net.files import locked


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
    assert {file.name for file in path.parent.iterdir()} <= {"settings.json", ".settings.json.lock"}


def test_nothing_is_written_until_something_changes(path):
    SettingsFile().save()
    assert not path.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_file_saved_by_notepad_or_powershell_reads_the_same(path, encoding):
    text = '\ufeff\r\n{"Version": 1,\r\n\r\n "LANGUAGE": "ZH", "bindings": {"Dash": "Left Shift"}}  \r\n'
    path.write_bytes(text.encode(encoding))
    file = SettingsFile()
    assert file.take_notices() == []
    assert (file.settings.language, file.settings.bindings.inputs[Action.DASH]) == ("zh", "left shift")


def version_1(**values):
    return json.dumps({"version": 1, **values}).encode()


def change(**values):
    file = SettingsFile()
    vars(file.settings).update(values)
    file.save()
    return file


def copies(path):
    return [kept.read_bytes() for kept in sorted(path.parent.glob("settings.damaged-*"))]


DAMAGE = {
    "line 1": b'{"version": 1, "name": "Le',
    "empty": b"",
    "utf-8": b'{"name": "\xc0\xee"}',
    "JSON object": b"[]",
    "recursion|Expecting value": b"[" * 50_000,
    "64 KiB": b" " * 70_000,
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_file_is_kept_whole_and_once(path, cause):
    path.write_bytes(DAMAGE[cause])
    (notice,) = SettingsFile().take_notices()
    assert any(words in notice for words in cause.split("|"))
    change(name="Mei")
    assert copies(path) == [DAMAGE[cause]]
    assert SettingsFile().settings.name == "Mei"


def test_a_second_damaged_file_does_not_replace_the_first(path):
    for damage in ("first", "second"):
        path.write_text(damage)
        SettingsFile()
    assert copies(path) == [b"first", b"second"]


FAULTS = {
    "colur is unknown": {"colur": "\ud800"},
    "version cannot be": {"version": "one"},
    "look cannot be 99, so it is ignored. Expected: a whole number from 0 to 5": {"look": 99},
    "look cannot be 1.5": {"look": 1.5},
    "colour cannot be true": {"colour": True},
    "music_volume cannot be Infinity": {"music_volume": float("inf")},
    "Expected: true / false": {"shake": "no"},
    'Expected: "" / "en" / "zh"': {"language": "fr"},
    "window_size cannot be [640]": {"window_size": [640]},
    "recent cannot be 3": {"recent": 3},
    'recent cannot be "x"': {"recent": ["x"]},
    "bindings cannot be []": {"bindings": []},
    "bindings.fly is unknown": {"bindings": {"fly": "f"}},
    'bindings.dash cannot be "hyperdrive"': {"bindings": {"dash": "hyperdrive"}},
    'bindings.dash cannot be "escape"': {"bindings": {"dash": "escape"}},
    "bindings.dash cannot be null": {"bindings": {"dash": None}},
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_bad_value_costs_that_value_alone_and_stays_in_the_file(path, words):
    path.write_bytes(version_1(name="Mei", **FAULTS[words], bots=9))
    file = change(flashes=False)
    (notice,) = file.take_notices()
    assert words in notice
    assert file.settings.bindings.inputs == DEFAULTS
    assert file.settings == Settings(name="Mei", bots=9, flashes=False, bindings=file.settings.bindings)
    assert (
        json.loads(path.read_bytes())
        == {"version": 2, "name": "Mei", "bots": 9, "flashes": False} | FAULTS[words]
    )


def test_one_bad_binding_or_server_leaves_the_others(path):
    path.write_bytes(version_1(bindings={"dash": "?!", "chat": "y"}, recent=[["a", "smoke"], ["b", "book"]]))
    settings = SettingsFile().settings
    assert (settings.bindings.inputs, settings.recent) == ({**DEFAULTS, "chat": "y"}, [("b", "book")])


@pytest.mark.parametrize("data", [b'{"bots": 99}', b'{"look": 1, "Look": 2}'])
def test_what_a_save_replaces_unread_is_kept_in_a_copy(path, data):
    path.write_bytes(data)
    fault, replaced = change(bots=3).take_notices()
    assert "In your settings" in fault and "settings.damaged-1.json" in replaced
    assert (copies(path), SettingsFile().take_notices()) == ([data], [])


@pytest.mark.parametrize("version", ['"version": "1",', '"version": 1.0,', '"version": " 2 ",', ""])
def test_numbers_and_switches_may_be_written_loosely(path, version):
    path.write_text("{" + version + '"bots": "\\uff17", "look": 2.0, "shake": "False", "music_volume": 1}')
    file = SettingsFile()
    assert file.take_notices() == []
    assert (
        repr([getattr(file.settings, name) for name in ("bots", "look", "shake", "music_volume")])
        == "[7, 2, False, 1.0]"
    )


def test_a_later_versions_file_keeps_all_that_it_has(path):
    later = {"version": 7, "name": "Mei", "mode": "sumo", "Pad": {"A": [1]}, "bindings": {"guard": "f"}}
    path.write_text(json.dumps(later))
    file = SettingsFile()
    file.settings.bindings.bind(Action.DASH, "x")
    file.save()
    (notice,) = file.take_notices()
    assert "later Brawl" in notice and file.settings.name == "Mei"
    assert json.loads(path.read_bytes()) == later | {"bindings": {"guard": "f", "dash": "x"}}


def test_the_players_binding_wins_over_a_default_and_that_is_said_once(path):
    path.write_bytes(version_1(bindings={"dash": "t", "scores": "space"}))
    file = change()
    assert file.settings.bindings.inputs == {**DEFAULTS, "dash": "t", "scores": "space", "team_chat": "tab"}
    assert file.take_notices() == [
        "Team chat is now on Tab, because you use its usual key for something else."
    ]
    again = SettingsFile()
    assert (again.settings.bindings.inputs, again.take_notices()) == (file.settings.bindings.inputs, [])


def test_of_two_actions_on_one_key_the_one_moved_there_keeps_it(path):
    path.write_bytes(version_1(bindings={**DEFAULTS, "scores": "space"}))
    file = SettingsFile()
    assert file.settings.bindings.inputs == {**DEFAULTS, "scores": "space", "dash": "tab"}
    assert "bindings.dash" in file.take_notices()[0]


def test_two_windows_and_an_editor_keep_each_others_changes(path):
    path.write_bytes(version_1(recent=[["old", "brawl"]]))
    first, second = SettingsFile(), SettingsFile()
    path.write_bytes(version_1(recent=[["old", "brawl"]], Frame_Cap=60, Look=4))
    first.settings.name, second.settings.look = "Mei", 2
    for file, action, key in ((first, Action.DASH, "x"), (second, Action.CHAT, "y")):
        file.settings.bindings.bind(action, key)
        file.settings.remember_server(key, "brawl")
        file.save()
    assert json.loads(path.read_bytes()) == {
        "version": 2,
        "recent": [["y", "brawl"], ["x", "brawl"], ["old", "brawl"]],
        "Frame_Cap": 60,
        "Look": 2,
        "name": "Mei",
        "bindings": {"dash": "x", "chat": "y"},
    }


def test_of_two_windows_that_bind_one_key_the_later_has_it(path):
    for file, action in [(SettingsFile(), Action.DASH), (SettingsFile(), Action.CHAT)]:
        file.settings.bindings.bind(action, "x")
        file.save()
    file = SettingsFile()
    assert (file.settings.bindings.inputs, file.take_notices()) == ({**DEFAULTS, "chat": "x"}, [])


def test_an_edit_that_breaks_the_file_while_the_game_runs_loses_nothing(path):
    file = change(name="Mei")
    path.write_bytes(b'{"name": "Mei" "bots": 9}')
    file.settings.look = 2
    file.save()
    assert copies(path) == [b'{"name": "Mei" "bots": 9}'] and "damaged" in file.take_notices()[0]
    assert json.loads(path.read_bytes()) == {"version": 2, "name": "Mei", "look": 2}


def full_disk(_descriptor):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("before", [b'{"name": "Mei"}', b'{"name": "Me'])
def test_a_full_disk_leaves_the_file_and_the_change_is_saved_later(path, monkeypatch, before):
    path.write_bytes(before)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full_disk)
        file = SettingsFile()
        file.settings.look = 2
        with pytest.raises(OSError, match="No space"):
            file.save()
        file.save()  # it has been said
    assert (path.read_bytes(), copies(path)) == (before, [])
    file.save()
    assert SettingsFile().settings.look == 2


def test_a_save_does_not_pass_another_that_is_under_way(path, monkeypatch):
    monkeypatch.setattr("game.view.settings.file._LOCK_WAIT", 0)
    with locked(path), pytest.raises(TimeoutError):
        change(look=2)
    assert not path.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")
@pytest.mark.parametrize("before", ["{}", "{"])
def test_a_symbolic_link_stays_a_link(path, tmp_path, before):
    target = tmp_path / "dotfiles.json"
    target.write_text(before)
    path.symlink_to(target)
    change(look=2)
    assert path.is_symlink() and json.loads(target.read_bytes())["look"] == 2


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
    for name in names - {"#"}:  # a second scancode for the place of the backslash
        bindings = Bindings()
        bindings.bind(Action.DASH, name)
        path.write_bytes(version_1(bindings=bindings.inputs))
        assert SettingsFile().settings.bindings.inputs[Action.DASH] == name
