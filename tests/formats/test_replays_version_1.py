"""Replays that release 0.1.0 recorded must show what it showed. Never edit the files to pass.

Between them they hold every kind of fact: `replays-1/record.py` says what else.
"""

import json
from pathlib import Path

import pytest

from game.client.replay import Playback, load
from tests.formats.viewing import play_through, scene

FOLDER = Path(__file__).with_name("replays-1")


@pytest.fixture(params=["deathmatch", "teams", "last-standing", "classic", "custom"])
def recorded(request):
    shown = json.loads((FOLDER / f"{request.param}.json").read_text(encoding="utf-8"))
    return load(FOLDER / f"{request.param}.brawl"), shown


def near(value):
    if isinstance(value, dict):
        return {key: near(item) for key, item in value.items()}
    if isinstance(value, list):
        return [near(item) for item in value]
    return pytest.approx(value, abs=0.01) if isinstance(value, float) else value


def test_the_list_and_the_seek_bar_show_the_same(recorded):
    replay, shown = recorded
    header = replay.header
    assert [header.mode, header.arena, replay.start, replay.end, replay.knock_outs] == shown["header"]


def test_seeking_shows_the_same(recorded):
    replay, shown = recorded
    playback = Playback(replay)
    for at, expected in shown["scenes"] + shown["scenes"][::-1]:
        playback.seek(at)
        assert scene(playback.world) == near(expected), f"at {at} ms"


def test_playing_through_shows_the_same(recorded):
    replay, shown = recorded
    expected = dict(shown["scenes"])
    scenes, events = play_through(Playback(replay), expected)
    assert scenes == near(expected)
    assert events == near(shown["events"])
