"""The Gymnasium environment: one learner against bots."""

from typing import Any

import gymnasium
from gymnasium.utils import EzPickle

from game.env.action import Action
from game.env.brawl_v0 import METADATA, BrawlEnv
from game.env.observation import Observation
from game.tools.sandbox import Sandbox

_AGENT = "player_0"


class SingleEnv(gymnasium.Env[Observation, Action], EzPickle):
    metadata = METADATA

    def __init__(self, bots: int = 1, render_mode: str | None = None, **options: Any) -> None:
        """The other options are those of `parallel_env`."""
        if "players" in options:
            raise TypeError("Brawl-v0 has one learner and takes no players; for several, use parallel_env")
        EzPickle.__init__(self, bots, render_mode, **options)
        self._parallel = BrawlEnv(1, bots=bots, render_mode=render_mode, **options)
        self.render_mode = render_mode
        self.observation_space = self._parallel.observation_space(_AGENT)
        self.action_space = self._parallel.action_space(_AGENT)

    @property
    def sandbox(self) -> Sandbox:
        return self._parallel.sandbox

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        observations, infos = self._parallel.reset(int(self.np_random.integers(2**63)), options)
        return observations[_AGENT], infos[_AGENT]

    def step(self, action: Action) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        observations, rewards, terminated, truncated, infos = self._parallel.step({_AGENT: action})
        return observations[_AGENT], rewards[_AGENT], terminated[_AGENT], truncated[_AGENT], infos[_AGENT]

    def render(self) -> Any:
        return self._parallel.render()

    def close(self) -> None:
        self._parallel.close()
