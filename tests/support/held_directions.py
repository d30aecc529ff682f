"""Makes a scripted player walk as someone with keys or a stick does, in place of clicking."""

import math
import random

DEVICES = "mouse", "keys", "stick"
_ARRIVED = 0.4  # units
_SWEEP = math.radians(20)  # that a thumb turns in a frame
_TREMOR = math.radians(1)


def walk_with(device, player, seed=1):
    """From now on `move_to` only sets a goal, toward which the player steers in each `update`."""
    if device == "mouse":
        return player
    dice, update = random.Random(seed), player.update
    goal = angle = None

    def move_to(x, y):
        nonlocal goal
        goal = x, y
        steer(turning=True)

    def steer(turning=False):
        nonlocal goal, angle
        me = player.me
        if not (goal and me) or math.dist(goal, (me.x, me.y)) < _ARRIVED:
            goal = angle = None
            player.steer(0, 0)
            return
        wanted = math.atan2(goal[1] - me.y, goal[0] - me.x)
        turn = math.remainder(wanted - (wanted if angle is None else angle), math.tau)
        if device == "stick":
            angle = wanted - turn + max(-_SWEEP, min(turn, _SWEEP)) + dice.gauss(0, _TREMOR)
        elif angle is None or turning or abs(turn) > math.tau / 8:
            angle = round(wanted / math.tau * 8) * math.tau / 8
        player.steer(round(math.cos(angle), 9), round(math.sin(angle), 9))

    player.move_to, player.update = move_to, lambda: (steer(), update())
    return player
