"""Environments for reinforcement learning: PettingZoo's for several learners, and Gymnasium's for one."""

try:
    import gymnasium
    import pettingzoo
except ModuleNotFoundError as error:
    advice = (
        'game.env needs the extra called rl. Run pip install ".[rl]" in Brawl\'s folder, '
        "or pip install gymnasium pettingzoo."
    )
    raise ModuleNotFoundError(advice, name=error.name) from error

from game.env.brawl_v0 import env, parallel_env
from game.env.observation import FIELDS
from game.env.policy_bot import PolicyBot
from game.env.reward import Progress, default_reward

__all__ = ["FIELDS", "PolicyBot", "Progress", "default_reward", "env", "parallel_env"]

gymnasium.register("Brawl-v0", "game.env.single:SingleEnv")
pettingzoo.register("parallel", "brawl-v0", parallel_env)
pettingzoo.register("aec", "brawl-v0", env)
