"""How fast the sandbox and the environment run: python -m tests.benchmarks.sandbox

The comparison needs the package mpe2, which is not a dependency. Exits with 1 if a figure misses its goal.
Times are CPU time, in one process.
"""

import math
import statistics
import sys
import time

from game import Sandbox
from game.bots import Level
from game.env import parallel_env
from tests.benchmarks.bots import row

ROUNDS, STEPS = 5, 3000


def hunt(player):
    for foe in player.enemies[:1]:
        if math.dist((player.me.x, player.me.y), (foe.x, foe.y)) > 6:
            if not player.me.walking:
                player.move_to(foe.x, foe.y)
        elif not player.me.attack_cooldown:
            player.attack(foe.x, foe.y)


def look_and_hunt(player):
    _ = player.world.projectiles, player.world.events
    hunt(player)


def times_real_time(matches, script=hunt, **options):
    """Without a script, one more bot plays."""
    played, start = 0, time.process_time()
    for seed in range(matches):
        box = Sandbox("deathmatch", "temple", bots=5, seed=seed, **options)
        player = box.join("Scout") if script else box.add_bot()
        while not box.finished:
            if script:
                script(player)
            box.step(1 / 30)
        played += box.time
    return played / (time.process_time() - start)


def agent_steps_a_second(env, seed):
    """With random actions, which are drawn beforehand. Resets count."""
    for number, agent in enumerate(env.possible_agents):
        env.action_space(agent).seed(10 * seed + number)
    actions = [{a: env.action_space(a).sample() for a in env.possible_agents} for _ in range(STEPS)]
    start = time.process_time()
    env.reset(seed=seed)
    for action in actions:
        env.step(action)
        if not env.agents:
            env.reset()
    return STEPS * len(env.possible_agents) / (time.process_time() - start)


def sandbox():
    for level in Level:
        speed = times_real_time(3, bot_level=level)
        yield row(f"a script and five {level} bots", f"{speed:.0f} times real time", speed >= 1000)
        for script, words in (look_and_hunt, "  which reads hazards too"), (None, "  a sixth bot instead"):
            yield row(words, f"{times_real_time(3, script, bot_level=level):.0f} times real time")
    speed = times_real_time(1, delay=0.15, loss=0.1)
    yield row("normal bots, 150 ms and 10% loss", f"{speed:.0f} times real time")


def environments():
    from mpe2 import simple_tag_v4

    envs = parallel_env(players=4), simple_tag_v4.parallel_env()  # which has four agents too
    rounds = [[agent_steps_a_second(env, seed) for env in envs] for seed in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    row("simple_tag_v4", f"{theirs:,.0f} agent-steps a second")
    figures = f"{ours:,.0f} agent-steps a second, {ours / theirs:.2f} times as many"
    yield row("brawl_v0", figures, ours >= 3 * theirs)


if __name__ == "__main__":
    sys.exit(0 if all([*environments(), *sandbox()]) else 1)
