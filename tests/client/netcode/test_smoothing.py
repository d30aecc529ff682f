"""The drawn position chases the true one."""

import pytest

from game.client.netcode.smoothing import chase

FRAME, SPEED = 1 / 60, 3


def steps_to_mend(error):
    x, steps = 0, []
    while error:
        after, _, error = chase((x, 0), (x + error, 0), error, SPEED, FRAME)
        steps.append(after - x)
        x = after
    return steps


def test_a_fighter_with_no_error_is_drawn_exactly():
    assert chase((0, 0), (SPEED * FRAME, 0), 0, SPEED, FRAME) == (SPEED * FRAME, 0, 0)


def test_a_small_error_is_mended_at_little_more_than_a_walk():
    steps = steps_to_mend(1)
    assert sum(steps) == pytest.approx(1)
    assert SPEED * FRAME < max(steps) < 1.25 * SPEED * FRAME


def test_a_large_error_is_mended_faster_but_never_by_a_jump():
    assert max(steps_to_mend(1)) < max(steps_to_mend(20)) < 0.25
