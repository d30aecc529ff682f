import os
import signal
import socket
import subprocess
import sys

import pygame
import pytest

from game import connect
from game.cli import main
from game.view.app import App, Scene
from game.view.scenes.help import Briefing
from game.view.settings import SettingsFile
from tests.support.live import brawl, brawl_server, wait_for
from tests.support.window import Window


def test_play_saves_a_picture_of_a_match_even_without_a_sound_device(tmp_path):
    picture = tmp_path / "last.png"
    silent = os.environ | {"SDL_AUDIODRIVER": "no-such-driver"}
    run = brawl("--language=zh", "play", "--size=640x360", "--frames=3", "--screenshot", picture, env=silent)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    frame = pygame.image.load(picture)
    assert frame.size == (640, 360)
    assert sum(pygame.transform.average_color(frame)[:3]) > 250  # a lit arena, not a dark loading screen


def test_play_waits_for_a_newcomer_and_offers_no_dojo(monkeypatch):
    seen = []

    def run(app, _frames):
        seen.append(Window(app).reach(Briefing).character.name)

    monkeypatch.setattr(App, "run", run)
    for tuning in ("gc.freeze", "gc.set_threshold", "sys.setswitchinterval"):  # which would outlast the test
        monkeypatch.setattr(tuning, lambda *_: None)
    assert not main(["play", "--size=480x270", "--character=panda", "--bots=0"])
    assert seen == ["panda"]


def test_a_missing_sound_device_gets_one_notice(open_window, monkeypatch):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "no-such-driver")
    window = open_window()
    window.press("Settings", "Back")
    assert list(window.app.notices.showing) == ["No sound device was found, so the game is silent."]


def test_a_failed_connection_is_one_sentence_and_a_failing_exit():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        run = brawl("join", address, "--frames=1", "--size=480x270")
    assert run.returncode == 1
    assert address in run.stderr and len(run.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["join", "no such place"], "is not an address"),
        (["join", "localhost", "--name=\u200b"], "visible characters"),
        (["join", "localhost", "--password=x"], "unrecognized"),
        (["play", "--mode=deathmach"], "did you mean 'deathmatch'"),
        (["play", "--character=Pnada"], "did you mean 'panda'"),
        (["join", "localhost", "--character=\u200b"], "visible characters"),
        (["replay", __file__], "replay"),
        (["--size=10x10"], "480x270"),
        (["--screenshot=missing/shot.png"], "folder"),
    ],
)
def test_bad_arguments_are_explained_before_a_window_opens(arguments, cause, capsys):
    try:
        status = main(arguments)
    except SystemExit as stop:
        status = stop.code
    assert status
    assert cause in capsys.readouterr().err + str(status)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_the_match_and_ends_quietly(ending):
    with brawl_server() as server, connect(server.address, "Witness") as witness:
        command = [sys.executable, "-m", "game", "join", server.address, "--name=Mei", "--size=480x270"]
        command.append("--character= Ninja")
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as game:
            try:
                wait_for(lambda: [o for o in witness.others if o.alive and o.character == "ninja"], witness)
            finally:
                game.send_signal(ending)
            assert (game.stderr.read(), game.wait()) == ("", 0)
        wait_for(lambda: not witness.others, witness)


def test_every_scene_is_closed_when_one_raises():
    closed = []

    class Faulty(Scene):
        def update(self, dt):
            raise ZeroDivisionError

        def close(self):
            closed.append(self)
            raise KeyError

    with pytest.raises(KeyError), App((480, 270), "en") as app:
        scenes = [Faulty(app), Faulty(app)]
        for scene in scenes:
            app.push(scene)
        app.run()
    assert closed == scenes[::-1]


@pytest.fixture
def screen(monkeypatch):
    return lambda *size: monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [size])


@pytest.mark.parametrize(
    ("desktop", "size"),
    [
        ((1024, 600), (896, 504)),
        ((1366, 768), (1195, 672)),
        ((720, 1280), (704, 396)),
        ((1920, 1080), (1280, 720)),
    ],
)
def test_the_window_fits_the_screen(screen, desktop, size, home):
    screen(*desktop)
    with App() as app:
        app.frame(0)
        assert app.size == size
    assert not (home / "settings.json").exists()


def test_the_window_remembers_its_size_and_shrinks_on_a_smaller_screen(open_window, screen):
    screen(1920, 1080)
    window = open_window(None)
    window.resize((1000, 1000))
    window.key(pygame.K_F11)
    window.update()
    window.app.settings.full_screen = False
    window.app.save_settings()
    for desktop, size in [((1024, 600), (504, 504)), ((1920, 1080), (1000, 1000))]:
        screen(*desktop)
        with App() as app:
            app.frame(0)
            assert app.size == size


def test_a_size_from_the_command_line_is_exact_and_is_not_remembered(screen):
    screen(1024, 600)
    with App((1280, 720)) as app:
        app.frame(0)
        assert app.size == (1280, 720)
    assert SettingsFile().settings.window_size is None
