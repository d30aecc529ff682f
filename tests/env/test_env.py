import pickle
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pettingzoo
import pygame
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test

from game import Sandbox, connect
from game.env import FIELDS, PolicyBot, parallel_env
from game.env.observation import Scene
from game.sim import facts
from game.sim.catalogue import RULE_SETS
from game.sim.modes.base import Marker
from game.sim.units import to_steps
from tests.support.envs import STAND, read, staged
from tests.support.live import brawl_server, wait_for


def hunter(observation):
    """A policy that knows only the fields as they are documented."""
    present, x, y, distance = observation[FIELDS.index("enemy0.present") :][:4]
    turn = np.arctan2(y, x) / (2 * np.pi)
    return [1 + round(8 * turn) % 8 if distance > 0.2 else 0, int(present), round(16 * turn) % 16]


def test_pettingzoos_own_tests_pass():
    with warnings.catch_warnings(action="error"):
        parallel_api_test(pettingzoo.make("parallel", "brawl-v0", players=4), num_cycles=100)
        parallel_api_test(parallel_env(players=2, bots=1, time_limit=3, duel=True), num_cycles=100)
        parallel_seed_test(lambda: parallel_env(players=4, bots=2, character=None), num_cycles=100)
    with warnings.catch_warnings(action="ignore"):  # it would rather have no MultiDiscrete
        api_test(pettingzoo.make("aec", "brawl-v0"), num_cycles=50)


def test_gymnasiums_own_check_passes():
    with warnings.catch_warnings(action="error", category=UserWarning):
        check_env(gymnasium.make("game.env:Brawl-v0").unwrapped)


def test_an_environment_can_be_sent_to_another_process():
    options = {"mode": "hill", "bots": 2, "character": "ninja"}
    many, one = parallel_env(3, **options), gymnasium.make("game.env:Brawl-v0", **options)
    twin_of_many, twin_of_one = pickle.loads(pickle.dumps((many, one)))
    assert (twin_of_many.reset(seed=1)[0]["player_2"] == many.reset(seed=1)[0]["player_2"]).all()
    assert (twin_of_one.reset(seed=1)[0] == one.reset(seed=1)[0]).all()


def test_the_state_is_every_observation():
    env, observations = staged((0, 0), (5, 5))
    assert env.state_space.contains(env.state()) and (env.state() == np.concatenate(observations)).all()


@pytest.mark.parametrize("mode", RULE_SETS)
def test_every_mode_is_played_to_an_end_within_the_spaces(mode):
    env = parallel_env(players=3, bots=1, mode=mode, character=None, time_limit=5, max_cycles=80)
    env.reset(seed=1)
    assert env.sandbox.match.world.phase == "fight"
    while env.agents:
        observations, _, terminated, truncated, infos = env.step(
            {agent: env.action_space(agent).sample() for agent in env.agents}
        )
        assert all(env.observation_space(agent).contains(seen) for agent, seen in observations.items())
    assert terminated["player_0"] != truncated["player_0"] and "is_success" in infos["player_0"]
    assert truncated["player_0"] or mode != "classic"
    with pytest.raises(RuntimeError, match="call reset"):
        env.step({})


def test_each_agent_observes_from_its_own_point_of_view():
    _, (first, second, third) = staged((-18.5, 0), (-15.5, 4), (-18.5, -2), mode="teams")
    assert read(first, "self.x", "self.y", "self.health", "character.monk") == [-0.925, 0, 1, 1]
    assert read(first, "enemy0.way_x", "enemy0.way_y", "enemy0.distance", "enemy1.present") == [
        0.6,
        0.8,
        0.25,
        0,
    ]
    assert read(second, "enemy0.way_x", "enemy0.way_y", "enemy1.present", "ally.present") == [
        -0.6,
        -0.8,
        1,
        0,
    ]
    assert read(third, "ally.way_y", "ally.distance", "wall.w", "wall.e") == [1, 0.1, 1 / 8, 1]


def test_walls_pits_and_the_objective_are_observed(tmp_path):
    rows = ["S.......", "........", "....#...", "........", ".X......", *["........"] * 2, ".......S"]
    (arena := tmp_path / "pit.txt").write_text("version: 2\n\n" + "\n".join(rows))
    env, (first, _) = staged((0.5, 0.5), (0.5, -3.5), arena=arena)
    assert read(first, "wall.n", "pit.n", "wall.w", "pit.w", "enemy0.in_sight") == [1 / 8, 0, 2 / 8, 1, 0]
    env.sandbox.match.world.mode.markers = lambda *_: [Marker("scroll", 2.5, 0.5, 1, 1, 2, 0.5)]
    owner, thief = env.step(dict.fromkeys(env.agents, STAND))[0].values()
    fields = [
        f"marker0.{name}" for name in ("way_x", "distance", "radius", "is_goal", "side", "holder", "progress")
    ]
    assert read(owner, *fields) == [1, 0.1, 0.2, 1, 1, -1, 0.5]
    assert read(thief, "marker0.side", "marker0.holder", "marker1.present") == [-1, 1, 0]


def test_an_attack_is_seen_coming_and_is_rewarded():
    env, _ = staged((0, 0), (0, 6))
    attacker, target = env.step({"player_0": [0, 1, 4], "player_1": STAND})[0].values()
    assert read(attacker, "self.winding_up", "projectile0.present") == [1, 0]
    speed = env.sandbox.match.world.fighters[1].character.attack.parts[0].speed
    assert read(target, "enemy0.winding_up", "projectile0.way_y", "projectile0.vy") == [1, -1, speed / 20]
    rewards = [list(env.step(dict.fromkeys(env.agents, STAND))[1].values()) for _ in range(10)]
    damage = env.sandbox.match.world.fighters[2].wounds
    assert damage and [step for step in rewards if any(step)] == [[damage / 100, -damage / 100]]


def test_a_walk_goes_on_for_as_long_as_it_is_chosen():
    env, _ = staged((-15, 0))
    for _ in range(30):
        (seen,) = env.step({"player_0": [1, 0, 0]})[0].values()
        speed = env.sandbox.match.world.fighters[1].character.walk_speed
        assert read(seen, "self.vx", "self.vy") == [speed / 20, 0]
    assert read(env.step({"player_0": STAND})[0]["player_0"], "self.vx") == [0]


def test_the_skill_throws_a_scroll():
    env, _ = staged((0, 0), (0, 9), mode="flag")
    match = env.sandbox.match
    scroll = next(
        m for m in match.world.mode.markers(match.world, match.now) if (m.kind, m.side) == ("scroll", 2)
    )
    match.record(facts.Spawned(match.now, 1, *to_steps(scroll.x, scroll.y), 0))
    for move, holder in (0, 1), (2, 0):
        for _ in range(10):
            seen = env.step({"player_0": [0, move, 8], "player_1": STAND})[0]["player_0"]
        assert max(seen[FIELDS.index(f"marker{number}.holder")] for number in range(4)) == holder


def test_a_duel_ends_with_a_result_that_a_reward_of_ones_own_is_given():
    steps = []
    env, observations = staged(
        (0, 0), (9, 3), duel=True, reward=lambda progress, _: steps.append(progress) or 7
    )
    seen = observations[0]
    while env.agents:
        observations, rewards, terminated, _, infos = env.step({"player_0": hunter(seen), "player_1": STAND})
        seen = observations["player_0"]
    assert all(terminated.values()) and set(rewards.values()) == {7}
    assert [info["is_success"] for info in infos.values()] == [True, False]
    assert [(step.knock_outs, step.deaths, step.result) for step in steps[-2:]] == [(1, 0, 1), (0, 1, -1)]


def test_the_picture_follows_the_match_and_does_not_change_it():
    plain, drawn = (parallel_env(1, bots=2, render_mode=mode) for mode in (None, "rgb_array"))
    plain.reset(seed=1), drawn.reset(seed=1)
    first = drawn.render()
    for _ in range(20):
        one, other = (env.step({"player_0": [3, 1, 0]})[0]["player_0"] for env in (plain, drawn))
        assert (one == other).all()
    assert (first.shape, first.dtype) == ((540, 960, 3), np.uint8)
    assert first.std() > 10 and (first != drawn.render()).any()


def test_closing_the_window_does_not_end_the_episode():
    env = parallel_env(1, render_mode="human")
    env.reset(seed=1)
    pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=env._screen._window))
    env.step({"player_0": STAND})
    assert env.agents and not env._screen._window
    env.close()


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: parallel_env(players=0), "players must be from 1"),
        (lambda: gymnasium.make("game.env:Brawl-v0", players=2), "use parallel_env"),
        (lambda: parallel_env(character="pnda"), "did you mean 'panda'"),
        (lambda: parallel_env(character=["monk"]), "a list of 2"),
        (lambda: parallel_env(bot_level="impossible"), "no bot level"),
        (lambda: parallel_env(render_mode="ansi"), "render_mode must be"),
        (lambda: staged((0, 0))[0].step({"player_0": [9, 0, 0]}), "three whole numbers"),
        (lambda: staged((0, 0))[0].step({"player_0": [-1, 0, 0]}), "three whole numbers"),
        (lambda: staged((0, 0))[0].step({"player_0": np.array([0.5, 0, 0])}), "three whole numbers"),
        (lambda: staged((0, 0))[0].step({"player_1": STAND}), "one action for each"),
    ],
)
def test_a_wrong_argument_is_named(mistake, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        mistake()


def test_a_policy_bot_observes_what_the_environment_would_ten_times_a_second():
    box, asked = Sandbox(arena="temple", bots=3, bot_level="hard", seed=1), []
    player = box.join("Learner")

    def policy(observation):
        truth = box.match.world
        (expected,) = Scene(truth, box.match.now).observe([truth.fighters[player.me.id]])
        asked.append(np.allclose(observation, expected, atol=0.01))
        return hunter(observation)

    act = PolicyBot(policy)
    for _ in range(600):
        act(player)
        box.step()
    assert asked == [True] * 200 and box.match.impacts.tallies[player.me.id]["damage"]


def test_a_policy_wins_over_a_real_connection(tmp_path):
    (rules := tmp_path / "quick.toml").write_text(
        'version = 1\narena = "field"\ncountdown = 0\nprotection = 0\ndamage = 100\nspawn_spread = 1'
    )
    act = PolicyBot(hunter)
    with brawl_server("--mode", rules) as server, connect(server.address, "Prey") as prey:
        prey.move_to(5, 5)
        with connect(server.address, "Learner") as learner:
            wait_for(lambda: act(learner) or learner.me.kills, learner, prey)


def test_the_game_needs_no_numpy_and_the_environments_say_what_they_need():
    code = (
        "import sys; sys.modules.update(numpy=None, gymnasium=None); import game.cli, game.tools.tournament\n"
        "game.Sandbox(bots=1).step()\nimport game.env"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert "needs the extra called rl" in result.stderr.splitlines()[-1]
