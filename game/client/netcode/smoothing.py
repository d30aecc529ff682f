"""Error smoothing: hiding corrections.

After a misprediction or a late fact, a fighter's true position jumps. Its drawn position does not. It chases
the true one, only a little faster than the fighter can move, so it is exact whenever there is no error.
"""

import math

from game.sim.units import Point

_CATCH_UP = 0.6  # units/s on top of its own speed
_FAR_OFF = 1.5  # units of error beyond which it hurries
_HURRY = 4.0  # units/s more for each unit of such error
_LONGEST_NUDGE = 0.15  # units in one frame


def chase(
    drawn: Point, true: Point, error: float, speed: float, seconds: float
) -> tuple[float, float, float]:
    """The next drawn position, and the error that is left. `error` is the last frame's."""
    dx, dy = true[0] - drawn[0], true[1] - drawn[1]
    gap = math.hypot(dx, dy)
    catch_up = _CATCH_UP + max(error - _FAR_OFF, 0) * _HURRY
    step = speed * seconds + min(catch_up * seconds, _LONGEST_NUDGE)
    if gap <= step:
        return *true, 0.0
    return drawn[0] + dx * step / gap, drawn[1] + dy * step / gap, gap - step
