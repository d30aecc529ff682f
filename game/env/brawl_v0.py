"""The PettingZoo environment. An episode is one match in a sandbox, without its countdown."""

import operator
import os
import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from gymnasium import logger, spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv, ParallelEnv
from pettingzoo.utils import parallel_to_aec

from game.env.action import CHOICES, STEP, Action, Hands
from game.env.observation import FIELDS, Observation, Scene
from game.env.reward import Progress, Reward, default_reward
from game.sim.catalogue import load_arena, load_rules, usual_arenas
from game.sim.facts import Phase
from game.sim.fighter import Fighter
from game.sim.units import COLOURS, LOOKS, MOST_FIGHTERS, NOBODY
from game.tools.sandbox import Sandbox
from game.tools.sandbox.arguments import character_in, whole_number

if TYPE_CHECKING:
    from game.env.screen import Screen

METADATA: dict[str, Any] = {"render_modes": ["human", "rgb_array"], "render_fps": 1000 // STEP}

_NO_EPISODE = "no episode is under way; call reset()"
_RESULTS = Phase.RESULTS  # an enum's members are slow to look up

File = str | os.PathLike[str]
Infos = dict[str, dict[str, Any]]
Totals = tuple[int, int, int, int, float]  # the fields of `Progress` but the last, since the match began


class BrawlEnv(ParallelEnv, EzPickle):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = METADATA | {"name": "brawl_v0", "is_parallelizable": True}

    def __init__(
        self,
        players: int = 2,
        *,
        mode: File = "deathmatch",
        arena: File | None = None,
        bots: int = 0,
        bot_level: str = "normal",
        character: str | Sequence[str | None] | None = "monk",
        duel: bool = False,
        score_limit: int | None = None,
        time_limit: int | None = None,
        max_cycles: int | None = None,
        reward: Reward = default_reward,
        render_mode: str | None = None,
    ) -> None:
        """`character` is one for all or one for each, and None draws one for each episode."""
        arguments = {name: value for name, value in locals().items() if name != "self"}
        EzPickle.__init__(self, **arguments)  # a copy is a new environment, as vector wrappers expect
        players = whole_number("players", players, 1, MOST_FIGHTERS)
        self._bots = whole_number("bots", bots, 0, MOST_FIGHTERS - players)
        self._rules = rules = load_rules(os.fspath(mode))
        self._arenas = [load_arena(os.fspath(name)) for name in ([arena] if arena else usual_arenas(rules))]
        wanted = [character] * players if character is None or isinstance(character, str) else character
        self._characters = [character_in(rules, name) for name in wanted]
        if len(self._characters) != players:
            raise ValueError(f"character must be one name, or a list of {players}")
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f"render_mode must be 'human', 'rgb_array' or None, not {render_mode!r}")
        if not callable(reward):
            raise TypeError("reward must be a function of a step's progress and the observation")
        self._options: dict[str, Any] = {
            "bot_level": bot_level,
            "duel": duel,
            "score_limit": score_limit,
            "time_limit": time_limit,
        }
        self.sandbox = Sandbox(rules, self._arenas[0], **self._options)  # of the episode; it checks these too
        self.max_cycles = None if max_cycles is None else whole_number("max_cycles", max_cycles, 1)
        self.render_mode = render_mode
        self.possible_agents = [f"player_{number}" for number in range(players)]
        self.agents: list[str] = []
        self._no_progress = dict.fromkeys(self.possible_agents, Progress(0, 0, 0, 0, 0, 0))
        self._no_rewards = dict.fromkeys(self.possible_agents, 0.0)  # the default for that
        self._all = {flag: dict.fromkeys(self.possible_agents, flag) for flag in (False, True)}
        self.observation_spaces = {
            a: spaces.Box(-1, 1, (len(FIELDS),), np.float32) for a in self.possible_agents
        }
        self.action_spaces = {agent: spaces.MultiDiscrete(list(CHOICES)) for agent in self.possible_agents}
        self.state_space = spaces.Box(-1, 1, (players * len(FIELDS),), np.float32)
        self._scene: Scene
        self._fighters: list[Fighter] = []
        self._reward = reward
        self._dice = random.Random()
        self._screen: Screen | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        if seed is not None:
            self._dice.seed(whole_number("seed", seed))
        dice, self.agents, self._cycles = self._dice, list(self.possible_agents), 0
        self.sandbox.match.abandon()
        self.sandbox = box = Sandbox(
            self._rules, dice.choice(self._arenas), seed=dice.getrandbits(64), **self._options
        )
        match = box.match
        self._fighters = [
            match.roster.enter(
                agent,
                number % LOOKS,
                number % COLOURS,
                character=name or dice.choice(self._rules.playable).name,
            )
            for number, (agent, name) in enumerate(zip(self.agents, self._characters, strict=True))
        ]
        box.bots.fill(self._bots)
        self._seats = [(agent, f, Hands()) for agent, f in zip(self.agents, self._fighters, strict=True)]
        box.step(self._rules.countdown if match.world.phase is Phase.COUNTDOWN else 0)
        observations = self._observe()
        self._totals = {agent: self._totals_of(fighter) for agent, fighter, _ in self._seats}
        self._marks = match.hits, self._scene.scores
        if self.render_mode:
            from game.env import screen  # only now, as it loads pygame

            self._screen = self._screen or screen.Screen(self.render_mode == "human")
            self._screen.watch(box, self._fighters[0].id)
        return observations, {agent: {} for agent in self.agents}

    def step(
        self, actions: dict[str, Action]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent that is knocked out stays, because it may come back. All of them end together."""
        if not (agents := self.agents):
            raise RuntimeError(_NO_EPISODE)
        if actions.keys() != self.action_spaces.keys():
            raise ValueError(f"give one action for each of {agents}, not for {list(actions)}")
        box, match = self.sandbox, self.sandbox.match
        scene, now = self._scene, match.now
        for agent, fighter, hands in self._seats:
            for order in hands.orders(actions[agent], fighter, scene, now):
                match.order(fighter, order)
        (self._screen or box).step(STEP / 1000)
        self._cycles += 1
        world, observations = match.world, self._observe()
        is_over = world.phase is _RESULTS
        # A mode without an end has only been cut off, unless that was by a duel's knock-out.
        terminated = is_over and (world.mode.has_end or (match.duel and bool(world.winner)))
        truncated = not terminated and (is_over or self._cycles == self.max_cycles)
        progress = self._progress(world.winner if is_over else NOBODY)
        if progress is self._no_progress and self._reward is default_reward:
            rewards = self._no_rewards.copy()
        else:
            rewards = {agent: float(self._reward(progress[agent], observations[agent])) for agent in agents}
        infos: Infos = {}
        for agent in agents:
            infos[agent] = {"is_success": progress[agent].result == 1} if terminated or truncated else {}
        if terminated or truncated:
            self.agents = []
        return observations, rewards, self._all[terminated].copy(), self._all[truncated].copy(), infos

    def state(self) -> Observation:
        """Every agent's observation, end to end, for a centralised critic."""
        if not self._fighters:
            raise RuntimeError(_NO_EPISODE)
        return self._scene.observe(self._fighters).ravel()

    def render(self) -> Any:
        if not self.render_mode:
            logger.warn("render() does nothing without a render_mode")
        return self._screen.render() if self._screen else None

    def close(self) -> None:
        if self._screen:
            self._screen.close()
        self._screen = None

    def _observe(self) -> dict[str, Observation]:
        self._scene = Scene(self.sandbox.match.world, self.sandbox.match.now)
        rows = self._scene.observe(self._fighters)
        return dict(zip(self.agents, rows))  # noqa: B905, as to find an array's end is slow

    def _progress(self, winner: int) -> dict[str, Progress]:
        """Each agent's since the last call. In most steps nobody is hurt or scores."""
        marks = self.sandbox.match.hits, self._scene.scores
        if marks == self._marks and not winner:
            return self._no_progress
        self._marks, progress = marks, {}
        for agent, fighter, _ in self._seats:
            result = 0 if not winner else 1 if fighter.side == winner else -1
            before, self._totals[agent] = self._totals[agent], (now := self._totals_of(fighter))
            progress[agent] = Progress._make([*map(operator.sub, now, before), result])
        return progress

    def _totals_of(self, fighter: Fighter) -> Totals:
        match = self.sandbox.match
        tally, score = match.impacts.tallies[fighter.id], self._scene.scores.get(fighter.side, 0)
        share = score / match.world.rules.score_limit
        return tally.get("damage", 0), tally.get("taken", 0), fighter.kills, fighter.deaths, share


parallel_env = BrawlEnv


def env(*arguments: Any, **options: Any) -> AECEnv:
    """The same in PettingZoo's turn-taking form."""
    return parallel_to_aec(BrawlEnv(*arguments, **options))
