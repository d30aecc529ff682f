"""Helpers for the tests of the environments."""

import pytest

from game.env import FIELDS, parallel_env
from game.sim import facts
from game.sim.units import to_steps

STAND = [0, 0, 0]


def read(observation, *names):
    return pytest.approx([observation[FIELDS.index(name)] for name in names], abs=0.01)


def step(env, *actions, times=1):
    """The first agents' actions; the others stand. Returns everyone's observation."""
    for _ in range(times):
        chosen = dict.fromkeys(env.agents, STAND) | dict(zip(env.agents, actions, strict=False))
        observations, *_ = env.step(chosen)
    return list(observations.values())


def staged(*places, **options):
    """Agents at those places, whose protection has worn off."""
    env = parallel_env(len(places), **{"arena": "field"} | options)
    env.reset(seed=1)
    match = env.sandbox.match
    for id, place in enumerate(places, 1):
        character = match.world.rules.playable.index(match.world.fighters[id].character)
        match.record(facts.Spawned(match.now, id, *to_steps(*place), character))
    return env, step(env, times=20)
