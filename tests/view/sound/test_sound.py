import array
import os
import subprocess
import sys

import pygame
import pytest

from game.common.folders import ASSETS
from game.sim.combat.effects import PICKUP_TILES
from game.view.settings import Settings
from game.view.sound import Sound
from tests.support.hud_harness import HudHarness
from tests.support.table import Table

SOUNDS = ASSETS / "sounds"


def samples(path):
    return array.array("h", pygame.Sound(path).get_raw())


@pytest.fixture
def sound():
    return Sound(Settings())


def listen(harness):
    heard = []
    harness.sound.play = lambda name, pan=0, loudness=1: heard.append((name, pan, loudness))
    harness.table.each_frame.append(lambda: harness.sound.hear(harness.world, harness.camera))
    return heard


def test_a_missing_audio_driver_means_silence_and_one_notice():
    script = (
        "from game.view.app import App\n"
        "app = App(language='en')\n"
        "app.sound.play('hit'); app.sound.update()\n"
        "print(app.sound.available, list(app.notices.showing))"
    )
    environment = os.environ | {"SDL_AUDIODRIVER": "no-such-driver", "PYGAME_HIDE_SUPPORT_PROMPT": "1"}
    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == "False ['No sound device was found, so the game is silent.']\n"


def test_effects_are_audible_and_neither_clip_nor_click(sound):
    for path in set(SOUNDS.rglob("*.ogg")) - {SOUNDS / "music.ogg"}:
        wave = samples(path)
        assert 1500 < max(max(wave), -min(wave)) < 30000, path.name
        assert max(abs(wave[0]), abs(wave[-1])) < 800, path.name


def test_the_music_loops_without_a_click(sound):
    left = samples(SOUNDS / "music.ogg")[::2]
    assert abs(left[0] - left[-1]) <= max(abs(a - b) for a, b in zip(left[-200:], left[-201:], strict=False))


def test_every_pickup_has_a_sound():
    assert all((SOUNDS / f"{kind}.ogg").is_file() for kind in PICKUP_TILES.values())


def test_the_music_volume_takes_effect_at_once():
    settings = Settings(music_volume=1.0)
    sound = Sound(settings)
    assert pygame.mixer.music.get_busy()
    assert pygame.mixer.music.get_volume() > 0.5
    settings.music_volume = 0.0
    sound.update()
    assert pygame.mixer.music.get_volume() == 0


def test_effects_reach_the_speakers_on_their_side_and_at_their_volume(tmp_path):
    script = (
        "import time, pygame\n"
        "from game.view.settings import Settings\n"
        "from game.view.sound import Sound\n"
        "settings = Settings(music_volume=0.0, effects_volume=0.0)\n"
        "sound = Sound(settings)\n"
        "sound.play('hit', 1); settings.effects_volume = 1.0; sound.play('hit', -1)\n"
        "while pygame.mixer.get_busy(): time.sleep(0.01)\n"
        "pygame.quit()"
    )
    output = tmp_path / "speakers.raw"
    environment = os.environ | {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(output)}
    subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    wave = array.array("h", output.read_bytes())
    left, right = (sum(map(abs, wave[side::2])) for side in (0, 1))
    assert left > 2 * right > 0


def test_others_are_heard_on_their_side_and_not_from_afar():
    table = Table()
    harness, west, far = HudHarness(table), table.join("West"), table.join("Far")
    table.place((harness.player, 0, 0), (west, -6, 0), (far, 19, 19))
    heard = listen(harness)
    west.attack(-6, 9)
    table.run(0.5)
    far.attack(19, 0)
    table.run(0.5)
    harness.player.attack(-6, 0)
    table.run(0.5)
    theirs, mine = (played for played in heard if played[0] == "attack")
    assert theirs[1] < -0.5
    assert mine[1] == 0
    assert mine[2] > theirs[2]
    assert {"hit", "landed"} <= {name for name, *_ in heard}


def test_a_countdown_ticks_each_second_and_ends_with_the_gong():
    table = Table("last-standing")
    harness, bo = HudHarness(table), table.join("Bo")
    table.run(4)
    heard = listen(harness)
    harness.hurt(bo.me.id, harness.world.my_id)
    table.run(6.5)
    names = [name for name, *_ in heard if name in ("victory", "defeat", "countdown", "fight")]
    assert names == ["victory", "countdown", "countdown", "countdown", "fight"]
