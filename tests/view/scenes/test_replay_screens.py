import shutil
from pathlib import Path

import pygame
import pytest

from game.client.replay import Playback, load, shelf
from game.view.app import App
from game.view.hud.kill_feed import KillFeed
from game.view.scenes import replays
from game.view.scenes.menu import Dialog
from game.view.scenes.replay_viewer import ReplayViewer
from game.view.scenes.replays import ReplayList
from tests.support.live import brawl
from tests.support.recordings import record_match
from tests.support.window import Window

SAMPLE = Path(__file__).parents[2] / "client" / "replay" / "version-1.brawl"


@pytest.fixture
def window():
    shelf.folder().mkdir(parents=True)
    shutil.copy(SAMPLE, shelf.folder() / "final.brawl")
    (shelf.folder() / "notes.brawl").write_text("not a replay")
    with App((960, 540), "en") as app:
        pygame.event.clear()
        app.push(ReplayList(app))
        for _ in range(3):
            app.frame(0)
        yield Window(app)


def test_the_list_describes_marks_and_explains(window):
    app = window.app
    screen = app.top
    assert [row[1:] for row in screen.listing.rows.values()] == [
        ("Teams", "Temple Courtyard", "6 bots", "No result", "0:17", ""),
        ("", "", "Cannot be played", "", "", ""),
    ]
    assert window.layout_faults() == []
    window.press("Mark or unmark")
    assert screen.listing.selected == shelf.folder(marked=True) / "final.brawl"
    assert screen.listing.rows[screen.listing.selected][-1] == "★"
    for _ in range(2):
        window.click(screen.listing.row_rect(1).center)
    assert isinstance(app.top, Dialog)
    assert "notes.brawl is not a Brawl replay." in window.words


def test_hundreds_are_listed_at_once_and_only_those_in_sight_are_read(window, monkeypatch):
    for number in range(300):
        shutil.copy(SAMPLE, shelf.folder() / f"copy-{number:03}.brawl")
    read = []
    monkeypatch.setattr(replays, "load", lambda path: read.append(path) or load(path))
    window.app.push(screen := ReplayList(window.app))
    window.app.frame(0)
    listing = screen.listing
    assert len(listing.rows) == 302 and len(read) <= 1
    for wheel in (0, -150, -500):
        listing.point(pygame.Event(pygame.MOUSEWHEEL, y=wheel))
        for _ in range(12):
            before = len(read)
            window.app.frame(0)
            assert len(read) - before <= 1
        assert all(listing.rows[path][3] for _index, path in listing._visible())
    assert len(read) == len(set(read)) < 36


def test_the_list_names_who_played_and_who_won_as_text(window, tmp_path):
    names = ["<b>{x}</b>", "%s\\n", "Early"]
    path = record_match(tmp_path, names, leaves_early="Early", winner="<b>{x}</b>")
    window.app.push(screen := ReplayList(window.app))
    window.app.frame(0)
    assert screen.listing.rows[path][3:5] == (", ".join(names), "<b>{x}</b>")
    assert "<b>{x}</b>, %s\\n · Left early: Early" in window.words


def test_the_viewer_pauses_changes_speed_seeks_and_follows(window):
    app = window.app
    window.key(pygame.K_RETURN)
    viewer = app.top
    while viewer.waiting:
        app.frame(0)
    assert isinstance(viewer, ReplayViewer)
    playback, replay, world = viewer.playback, viewer.playback.replay, viewer.playback.world

    window.key(*[pygame.K_EQUALS] * 4)
    before = world.time
    app.frame(0.1)
    assert (playback.speed, world.time - before) == (8, pytest.approx(800))
    for _ in range(6):
        window.click(viewer.bar.parts["slower"].center)
    assert playback.speed == 0.25
    window.key(pygame.K_SPACE)
    before = world.time
    window.key(pygame.K_l)
    window.post(pygame.KEYDOWN, key=pygame.K_RIGHT)
    x = viewer.world_view.camera.x
    for _ in range(5):
        app.frame(0.1)
    window.post(pygame.KEYUP, key=pygame.K_RIGHT)
    assert world.time == before + 5000
    assert viewer.world_view.camera.x > x

    track = viewer.bar.parts["track"]
    window.post(pygame.MOUSEBUTTONDOWN, pos=track.center, button=1, buttons=(1, 0, 0))
    app.frame(0)
    assert world.time == pytest.approx((replay.start + replay.end) / 2, abs=50)
    window.post(pygame.MOUSEMOTION, pos=(track.right + 30, 100), button=1, buttons=(1, 0, 0))
    app.frame(0)
    window.post(pygame.MOUSEBUTTONUP, pos=(track.right + 30, 100), button=1, buttons=(1, 0, 0))
    app.frame(0)
    assert playback.finished
    window.click(viewer.bar.parts["pause"].center)
    assert (world.time, playback.paused) == (replay.start, False)
    share = (replay.knock_outs[0] - replay.start) / (replay.end - replay.start)
    assert app.surface.get_at((track.left + round(share * (track.width - 2)), track.top + 8))[:3] == (
        240,
        66,
        66,
    )

    followed = viewer.world_view.followed
    window.key(pygame.K_e)
    assert viewer.world_view.followed not in (None, followed)
    window.key(pygame.K_ESCAPE)
    assert isinstance(app.top, ReplayList)


def test_a_damaged_chapter_pauses_with_a_notice_and_can_be_skipped(window):
    app = window.app
    packed = load(SAMPLE).packed[1]
    (shelf.folder() / "final.brawl").write_bytes(SAMPLE.read_bytes().replace(packed, bytes(len(packed))))
    window.key(pygame.K_RETURN)
    playback = app.top.playback
    app.frame(4.8)
    app.frame(0.4)
    assert playback.paused
    assert list(app.notices.showing) == ["final.brawl is damaged."]
    window.click((app.top.bar.parts["track"].right - 1, app.top.bar.parts["track"].centery))
    assert playback.world.time > playback.replay.spans[-1].start


def test_the_command_plays_a_file_or_says_why_not(tmp_path):
    picture = tmp_path / "shot.png"
    done = brawl("replay", SAMPLE, "--size=960x540", "--frames=3", f"--screenshot={picture}")
    assert (done.returncode, done.stderr) == (0, "")
    refused = brawl("replay", picture)
    assert refused.returncode == 1
    assert refused.stderr.endswith("shot.png is not a Brawl replay.\n")


def test_the_keys_get_past_a_damaged_chapter_in_both_directions(window):
    whole = load(SAMPLE)
    lost = whole.packed[1]
    (shelf.folder() / "final.brawl").write_bytes(SAMPLE.read_bytes().replace(lost, bytes(len(lost))))
    window.key(pygame.K_RETURN)
    world = window.app.top.playback.world
    window.app.frame(1)
    window.key(pygame.K_l)
    assert world.time == whole.spans[2].start
    window.key(pygame.K_j)
    assert world.time < whole.spans[1].start


@pytest.mark.parametrize("harm", ["first chapter", "cut"])
def test_a_replay_that_is_not_whole_opens_with_a_notice(window, harm):
    data, first = SAMPLE.read_bytes(), load(SAMPLE).packed[0]
    harmed = data[:-50] if harm == "cut" else data.replace(first, bytes(len(first)))
    (shelf.folder() / "final.brawl").write_bytes(harmed)
    window.key(pygame.K_RETURN)
    assert isinstance(window.app.top, ReplayViewer)
    (notice,) = window.app.notices.showing
    assert notice.startswith("final.brawl was cut short" if harm == "cut" else "final.brawl is damaged")


def test_seeking_back_lists_a_knock_out_once():
    class Gui:
        width = 960

        def card(self, _paint, entry):
            listed.append(entry.name)
            return self

        def lay(self, *_place):
            pass

    playback, feed = Playback(load(SAMPLE)), KillFeed()
    for _ in range(3):
        playback.seek(playback.replay.knock_outs[0] - 100)
        for dt in (0, 0.11):
            playback.update(dt)
            feed.update(playback.world, has_ring=False)
        listed = []
        feed.lay_out(Gui(), playback.world.time + 10)
        assert len(listed) == 1
