"""Turns a trained policy into a bot, for a real server, a sandbox or a tournament."""

import math
from collections.abc import Callable

from game.client.order_planner import MOST_UNANSWERED
from game.client.player import Player
from game.env.action import STEP, Action, Hands
from game.env.observation import Observation, Scene


class PolicyBot:
    """Call it in every frame, with one player. It asks the policy as often as an environment would."""

    def __init__(self, policy: Callable[[Observation], Action]) -> None:
        self._policy = policy
        self._hands = Hands()
        self._asked_at = -math.inf

    def __call__(self, player: Player) -> None:
        world, connection = player.world, player.connection
        me, now = world.prediction.fighter, int(world.own_time)
        if not me or connection.paused or 0 <= now - self._asked_at < STEP:
            return
        # Frames do not fall on the steps, so a late one is made up for.
        self._asked_at = self._asked_at + STEP if 0 <= now - self._asked_at < 2 * STEP else now
        # The newest facts, carried on to the instant for which its orders are meant, are the nearest that a
        # client has to the referee's world that the policy learnt in.
        scene = Scene(world.latest, now, me)
        action = self._policy(scene.observe([me])[0])
        if len(world.prediction.pending) < MOST_UNANSWERED:
            for order in self._hands.orders(action, me, scene, connection.instant_for_order()):
                world.predict(order)
                connection.give(order)
