"""What a step has brought a fighter, and the usual reward for that."""

from collections.abc import Callable
from typing import NamedTuple

from game.env.observation import Observation


class Progress(NamedTuple):
    dealt: int  # damage
    taken: int
    knock_outs: int
    deaths: int
    score: float  # its side's gain, as a share of the score limit
    result: int  # in the last step, 1 for a win and -1 for a loss


Reward = Callable[[Progress, Observation], float]


def default_reward(progress: Progress, observation: Observation) -> float:
    dealt, taken, knock_outs, deaths, score, result = progress
    return (dealt - taken) / 100 + knock_outs - deaths + score + result
