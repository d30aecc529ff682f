import shutil
from pathlib import Path

import pygame
import pytest

from game.client.replay import load, shelf
from game.view.app import App
from game.view.scenes.menu import Dialog
from game.view.scenes.replay_viewer import ReplayViewer
from game.view.scenes.replays import ReplayList
from tests.support.live import brawl

SAMPLE = Path(__file__).parents[1] / "client" / "version-1.brawl"


@pytest.fixture
def app():
    shelf.folder().mkdir(parents=True)
    shutil.copy(SAMPLE, shelf.folder() / "final.brawl")
    (shelf.folder() / "notes.brawl").write_text("not a replay")
    with App((960, 540), "en") as app:
        pygame.event.clear()
        app.push(ReplayList(app))
        app.frame(0)
        yield app


def press(app, *keys):
    for key in keys:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=key, mod=0, unicode=""))
        app.frame(0)


def point(app, kind, position):
    pygame.event.post(pygame.Event(kind, pos=position, button=1, buttons=(1, 0, 0), rel=(0, 0)))
    app.frame(0)


def click(app, position):
    for kind in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
        point(app, kind, position)


def test_the_list_describes_marks_and_explains(app):
    screen = app.top
    assert [row[1:] for row in screen.listing.rows.values()] == [
        ("Teams", "Temple Courtyard", "0:17", ""),
        ("Cannot be played", "", "", ""),
    ]
    mark = next(control for control in screen.page.controls if control.name == "Mark or unmark")
    click(app, mark.rect.center)
    assert screen.listing.selected == shelf.folder(marked=True) / "final.brawl"
    assert screen.listing.rows[screen.listing.selected][-1] == "★"
    for _ in range(2):
        click(app, screen.listing.row_rect(1).center)
    assert isinstance(app.top, Dialog)
    assert app.top.message == "notes.brawl is not a Brawl replay."


def test_the_viewer_pauses_changes_speed_seeks_and_follows(app):
    press(app, pygame.K_RETURN)
    viewer = app.top
    assert isinstance(viewer, ReplayViewer)
    playback, replay, world = viewer.playback, viewer.playback.replay, viewer.playback.world

    press(app, *[pygame.K_EQUALS] * 4)
    app.frame(0.1)
    assert (playback.speed, world.time - replay.start) == (8, pytest.approx(800))
    for _ in range(6):
        click(app, viewer.bar.parts["slower"].center)
    assert playback.speed == 0.25
    press(app, pygame.K_SPACE, pygame.K_l)
    app.frame(0.1)
    assert world.time - replay.start == pytest.approx(5800)

    track = viewer.bar.parts["track"]
    point(app, pygame.MOUSEBUTTONDOWN, track.center)
    assert world.time == pytest.approx((replay.start + replay.end) / 2, abs=50)
    point(app, pygame.MOUSEMOTION, (track.right + 30, 100))
    point(app, pygame.MOUSEBUTTONUP, (track.right + 30, 100))
    assert playback.finished
    click(app, viewer.bar.parts["pause"].center)
    assert (world.time, playback.paused) == (replay.start, False)
    share = (replay.knock_outs[0] - replay.start) / (replay.end - replay.start)
    assert app.surface.get_at((track.left + round(share * (track.width - 2)), track.top + 8))[:3] == (
        240,
        66,
        66,
    )

    followed = viewer.stage.followed
    press(app, pygame.K_e)
    assert viewer.stage.followed not in (None, followed)
    press(app, pygame.K_ESCAPE)
    assert isinstance(app.top, ReplayList)


def test_a_damaged_chapter_pauses_with_a_notice_and_can_be_skipped(app):
    packed = load(SAMPLE).packed[1]
    (shelf.folder() / "final.brawl").write_bytes(SAMPLE.read_bytes().replace(packed, bytes(len(packed))))
    press(app, pygame.K_RETURN)
    playback = app.top.playback
    app.frame(5.5)
    assert playback.paused
    assert list(app.notices.showing) == ["final.brawl is damaged."]
    click(app, (app.top.bar.parts["track"].right - 1, app.top.bar.parts["track"].centery))
    assert playback.world.time > playback.replay.spans[-1].start


def test_the_command_plays_a_file_or_says_why_not(tmp_path):
    picture = tmp_path / "shot.png"
    done = brawl("replay", SAMPLE, "--size=960x540", "--frames=3", f"--screenshot={picture}")
    assert (done.returncode, done.stderr) == (0, "")
    refused = brawl("replay", picture)
    assert refused.returncode == 1
    assert refused.stderr.endswith("shot.png is not a Brawl replay.\n")
