"""Voice limiting: keeps a brawl from becoming noise. What threatens or concerns the player always passes."""

import math

from game.view.sound.cues import Cue, Priority

_ECHO = 45  # ms within which a second copy of a sound would only make the first one louder
_REPEAT = 130  # ms before someone else may make the same sound
_RATE, _BURST = 6, 6  # other people's sounds a second, and how many of them can be saved up
_RESERVE = 2  # of those, kept for notable sounds
_DUCKING, _DUCKING_TIME = 0.55, 300  # the background's volume after a threat, and for how many ms


class VoiceLimiter:
    """A token bucket for other people's sounds. Times are the world's, in ms."""

    def __init__(self) -> None:
        self._now = 0.0
        self._tokens: float = _BURST
        self._played: dict[str, tuple[float, Priority]] = {}
        self._ducked_until = 0.0

    def advance(self, now: float) -> None:
        if now < self._now:  # a replay has gone back
            self._played, self._ducked_until = {}, 0
        self._tokens = min(self._tokens + abs(now - self._now) * _RATE / 1000, _BURST)
        self._now = now

    def admit(self, cue: Cue, loudness: float) -> float:
        """How loud to play it, or 0 to leave it out. Offer a frame's most important cues first."""
        now, matters = self._now, cue.priority >= Priority.THREAT
        then, priority = self._played.get(cue.name, (-math.inf, Priority.BACKGROUND))
        if now - then < (_ECHO if matters else _REPEAT) and cue.priority <= priority:
            return 0
        if cue.priority is Priority.THREAT:
            self._ducked_until = now + _DUCKING_TIME
        elif not matters:
            is_background = cue.priority is Priority.BACKGROUND
            # The fewer tokens are left, the nearer a sound has to be to get one.
            if self._tokens < 1 + _RESERVE * is_background or loudness < 1 / self._tokens - 1 / _BURST:
                return 0
            self._tokens -= 1
            loudness *= _DUCKING if is_background and now < self._ducked_until else 1
        self._played[cue.name] = now, cue.priority
        return loudness
