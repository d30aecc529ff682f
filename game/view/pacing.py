"""Frame pacing: when the next frame is due, whether it is drawn, and how much time there is to spare.

Where SDL has vsync, presenting waits for the display, and the timer here only has to stay out of its way.
Elsewhere the timer keeps the display's rate.
"""

import math

_UNKNOWN_DISPLAY = 120  # frames a second
_MENU_RATE = 75  # at most
_REST_RATE, _REST_DRAWS = 30, 4  # a second: updates, which read the input and the network, and pictures
_SETTLE = 0.5  # seconds after the last input in which a still screen is drawn as usual
_FORGET = 0.98  # of the heaviest frame's work, in each frame
_LEAST_SPARE = 0.0002  # seconds, so that even a machine that cannot keep up gets its pictures in the end


def frame_rate(refresh_rate: int, cap: int | None, in_menu: bool = False) -> float:
    """`refresh_rate` is 0 if it is not known. A menu takes every second or third refresh of a fast screen."""
    # SDL reports whole numbers, and a timer that is a little slow would miss a refresh now and then.
    rate = min(refresh_rate + 1, cap or math.inf) if refresh_rate else cap or _UNKNOWN_DISPLAY
    return rate / math.ceil(rate / _MENU_RATE) if in_menu else rate


class Pacer:
    """It reads no clock. A window rests while it is minimised, or while nothing on it moves."""

    def __init__(self) -> None:
        self.idle = 0.0  # seconds since the last input or change of screen
        self.minimised = False
        self.resting = False
        self.draws = True  # whether the next frame is drawn
        self.due = 0.0  # when it should start
        self.spare = 0.0  # seconds before then that may go on preparing pictures
        self._drawn_at = self._heaviest = 0.0

    def plan(self, now: float, work: float, rate: float, still: bool) -> None:
        """Call after each frame. `work` is the seconds that it took, without presenting."""
        if self.draws:
            self._drawn_at = now
        self.resting = self.minimised or (still and self.idle > _SETTLE)
        self.draws = not self.minimised and (not self.resting or now >= self._drawn_at + 1 / _REST_DRAWS)
        interval = 1 / (min(rate, _REST_RATE) if self.resting else rate)
        self.due = max(self.due + interval, now)
        self._heaviest = min(max(work, self._heaviest * _FORGET), interval)
        self.spare = 0 if self.resting else max((interval - self._heaviest) / 2, _LEAST_SPARE)

    def wake(self) -> None:
        """There has been input, so this very frame is drawn."""
        self.idle, self.draws = 0.0, not self.minimised

    def liveliness(self, seconds: float) -> float:
        """For decoration: 1 until there has been no input for `seconds`, and then down to 0 in a second."""
        return 0 if self.minimised else min(max(seconds + 1 - self.idle, 0), 1)
