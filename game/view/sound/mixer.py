"""The sound device: effects placed left or right, and the music."""

import functools
import itertools
import math
from collections import defaultdict
from pathlib import Path

import pygame

from game.common.folders import ASSETS
from game.sim.combat.effects import EFFECTS
from game.view.settings import Settings

_FOLDER = ASSETS / "sounds"
_MUSIC = "music"
_RATE = 44100
_BUFFER = 512  # samples: 12 ms between a click and its sound
_CHANNELS = 32
_HEADROOM = 0.55  # lets a few sounds fall together without clipping
_SOFT, _SWELL = 0.45, 0.01  # the share of the music's volume when it is soft, and its change in a frame
_WIDEST = 0.8  # a sound in one ear alone is tiring on headphones


class Mixer:
    """Without a sound device, `available` is false and nothing is played.

    Decoding every effect would delay the start, so `update` decodes one file in each of the first frames.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._soft, self._music_share = False, 1.0
        self._music_volume: float | None = None  # as it was last set
        files = _effect_files()
        self.names = frozenset(files)
        # A pickup with no sound of its own sounds like health.
        self._takes = {name: itertools.cycle(files.get(name, files["health"])) for name in [*files, *EFFECTS]}
        self._waiting = [path for takes in files.values() for path in takes]
        self._decode = functools.cache(pygame.Sound)
        try:
            pygame.mixer.init(_RATE, channels=2, buffer=_BUFFER, allowedchanges=0)
        except pygame.error:
            self.available = False
            return
        self.available = True
        pygame.mixer.set_num_channels(_CHANNELS)
        pygame.mixer.music.load(_FOLDER / f"{_MUSIC}.ogg")
        self.update()
        pygame.mixer.music.play(loops=-1)

    def soften_music(self) -> None:
        """It swells again unless this is called in every frame."""
        self._soft = True

    def update(self) -> None:
        self._music_share = min(max(self._music_share + (-_SWELL if self._soft else _SWELL), _SOFT), 1)
        self._soft = False
        if self.available:
            if (volume := self._settings.music_volume * _HEADROOM * self._music_share) != self._music_volume:
                pygame.mixer.music.set_volume(volume)  # which waits for the audio thread
                self._music_volume = volume
            if self._waiting:
                self._decode(self._waiting.pop())

    def play(self, name: str, pan: float = 0, loudness: float = 1) -> None:
        """`pan` runs from -1 (left) to 1. With every channel busy, the oldest sound gives way."""
        if not self.available:
            return
        take, channel = self._decode(next(self._takes[name])), pygame.mixer.find_channel(force=True)
        # A channel starts at full volume, so the player's own setting goes on the sound, beforehand.
        take.set_volume(self._settings.effects_volume)
        channel.play(take)
        volume = loudness * _HEADROOM
        side = max(-1, min(1, pan)) * _WIDEST
        channel.set_volume(volume * math.sqrt(1 - side), volume * math.sqrt(1 + side))


def _effect_files() -> dict[str, list[Path]]:
    """The takes of each effect, by its name."""
    files = defaultdict(list)
    for path in sorted(_FOLDER.rglob("*.ogg"), key=str):
        files[path.name.partition(".")[0]].append(path)
    del files[_MUSIC]
    return files
