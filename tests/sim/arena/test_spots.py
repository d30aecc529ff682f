"""The broad phase for pickups and pads may find too many, but never too few."""

import random

from game.sim import motion
from game.sim.arena.spots import Spots


def test_every_spot_that_a_track_touches_is_found_and_most_others_are_not():
    dice = random.Random(1)

    def anywhere():
        return dice.randint(-40, 40) / 4, dice.randint(-40, 40) / 4

    places = [anywhere() for _ in range(40)]
    spots, track, touches, found = Spots(places), [motion.standing(0, 0, 0)], 0, 0
    for now in range(0, 30_000, 300):
        if dice.random() < 0.3:
            motion.burst(track, now, 400, anywhere(), motion.Gait.DASH)
        else:
            motion.walk(
                track, now, [anywhere() for _ in range(dice.randrange(3))], 6, [(now, now + 200, 0.5)]
            )
        near = set(spots.near(track, now, 0.85))
        touched = {
            i for i, place in enumerate(places) if motion.first_within(track, place, 0.85, now) is not None
        }
        assert touched <= near
        touches, found = touches + len(touched), found + len(near)
    assert 100 < touches < found < 40 * 100 / 3
