"""Plays the world's sounds, with volume and pan from their place and from how much they matter."""

import math

from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.view.camera import Camera
from game.view.settings import Settings
from game.view.sound.cues import STREAK, Cue, Cues, Priority
from game.view.sound.mixer import Mixer
from game.view.sound.voice_limiter import VoiceLimiter

__all__ = ["STREAK", "Sound"]

_NEAR, _EARSHOT = 6.0, 24.0  # units from the middle of the view: full volume, and silence
_OTHERS = 0.7  # so that the player's own sounds stand out
_URGENT = 0.9  # with characters, for what threatens or concerns the player, from any distance
_AT_ONCE = 4  # sounds started in one frame, not counting urgent ones; a crowd would only be noise


class Sound(Mixer):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._cues: Cues | None = None
        self._limiter = VoiceLimiter()
        self._count = 0  # the countdown's last number

    def hear(self, world: ClientWorld, camera: Camera) -> None:
        """Plays what happened in this frame, the most important first and each effect once."""
        if not self._cues or self._cues.world is not world:
            self._cues, self._limiter = Cues(world, self.names), VoiceLimiter()
        if world.phase is Phase.LOBBY:  # where people talk
            self.soften_music()
        self._limiter.advance(world.time)
        cues, is_limited = self._cues.of_frame(), world.rules.has_characters
        if not is_limited:  # the one attack of version 1 goes by loudness alone
            cues = [cue._replace(priority=Priority.NOTABLE) for cue in cues]
        placed = [(cue, *_place(cue, camera)) for cue in cues]
        placed.sort(key=lambda each: (each[0].priority, each[1]), reverse=True)
        played: set[str] = set()
        for cue, loudness, pan in placed:
            has_room = len(played) < _AT_ONCE or cue.priority >= Priority.THREAT
            if not has_room or loudness <= 0 or cue.name in played:
                continue
            if volume := self._limiter.admit(cue, loudness) if is_limited else loudness:
                played.add(cue.name)
                self.play(cue.name, pan, volume)
        count = math.ceil(world.time_left or 0) if world.phase is Phase.COUNTDOWN else 0
        if count and count != self._count:
            self.play("countdown")
        self._count = count


def _place(cue: Cue, camera: Camera) -> tuple[float, float]:
    """Loudness and pan."""
    if not cue.place:
        return 1, 0
    dx, dy = cue.place[0] - camera.x, cue.place[1] - camera.y
    nearness = min(1, (_EARSHOT - math.hypot(dx, dy)) / (_EARSHOT - _NEAR))
    if cue.priority >= Priority.THREAT:
        return _URGENT, dx / camera.reach
    if cue.priority is Priority.BACKGROUND:
        nearness *= abs(nearness)
    return _OTHERS * nearness, dx / camera.reach
