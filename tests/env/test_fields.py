"""Each field, action and reward means what docs/bots.md says."""

import math
import random

import gymnasium
import pytest

from game.env import FIELDS, Progress, default_reward, parallel_env
from game.env.observation import Scene
from game.sim import facts, motion
from tests.support.envs import STAND, read, staged, step


def knock_out(env, victim, by):
    match = env.sandbox.match
    match.record(facts.KnockedOut(match.now, victim, by))
    match.knocked_out(match.world.fighters[victim])


def test_enemies_who_are_up_come_nearest_first():
    env, (seen, *_) = staged((0, 0), (8, 0), (0, 2), (-4, 0))
    distances = [f"enemy{number}.distance" for number in range(3)]
    assert read(seen, *distances) == [0.1, 0.2, 0.4]
    knock_out(env, 3, by=1)
    assert read(step(env)[0], *distances) == [0.2, 0.4, 0]


def test_the_nearest_pickup_is_observed_until_it_is_taken():
    spots = parallel_env(arena="temple").sandbox.match.world.arena.pickups
    index, spot = next((index, spot) for index, spot in enumerate(spots) if spot.kind == "health")
    env, (seen,) = staged((spot.x, spot.y), arena="temple")
    assert read(seen, "pickup.present", "pickup.distance", "pickup.heals") == [1, 0, 1]
    env.sandbox.match.record(facts.PickedUp(env.sandbox.match.now, 1, index))
    next_nearest = sorted(math.dist(spot[:2], other[:2]) for other in spots)[1]
    assert read(step(env)[0], "pickup.distance") == [next_nearest / 20]


def test_the_nearest_pickup_is_found_from_anywhere_whichever_are_taken():
    env, _ = staged((0, 0), arena="temple")
    world, dice = env.sandbox.match.world, random.Random(1)
    me = world.fighters[1]
    for _ in range(500):
        here = dice.uniform(-15, 15), dice.uniform(-10, 10)
        me.track = [motion.standing(0, *here)]
        world.pickups_back = [dice.choice([0, 0, 0, 9000]) for _ in world.arena.pickups]
        there = [
            spot[:2] for spot, back in zip(world.arena.pickups, world.pickups_back, strict=True) if not back
        ]
        nearest = min(math.dist(here, spot) for spot in there)
        (seen,) = Scene(world, 5000).observe([me])
        assert read(seen, "pickup.distance") == [min(nearest / 20, 1)]


def test_only_an_enemys_marked_ground_is_observed():
    env, _ = staged((0, 0), (5, 0), character="master")
    caster, target = step(env, [0, 1, 0])
    assert read(caster, "area.present") == [0]
    assert read(target, "area.present", "area.distance") == [1, 0]


def test_a_dash_and_a_guard_are_made_and_observed():
    env, _ = staged((0, 0), (0, 9))
    dasher, guard = step(env, [0, 4, 0], [0, 5, 12])
    match = env.sandbox.match
    wait = (match.world.fighters[1].dash_ready - match.now) / 1000
    assert wait > 0 and dasher[FIELDS.index("self.vx")] > 0.5
    assert read(dasher, "self.dash_wait", "self.guarding", "enemy0.guarding") == [wait / 5, 0, 1]
    assert read(guard, "self.dash_wait", "self.guarding", "self.stunned") == [0, 1, 0]


def test_the_score_and_the_clock_are_shares_of_their_limits():
    steps = []
    env, _ = staged(
        (0, 0), (9, 0), score_limit=4, time_limit=21, reward=lambda progress, _: steps.append(progress) or 0
    )
    knock_out(env, 2, by=1)
    leader, loser = step(env)
    assert read(leader, "match.score", "match.rival_score", "match.time_left") == [0.25, 0, 0.9]
    assert read(loser, "match.score", "match.rival_score") == [0, 0.25]
    assert [progress.score for progress in steps[-2:]] == [0.25, 0]


def test_the_ring_is_observed_from_inside():
    env, _ = staged((0, 0), (0, 9), mode="last-standing")
    match = env.sandbox.match
    match.world.mode.ring_radius = lambda *_: 11
    assert [read(seen, "match.ring") for seen in step(env)] == [[1], [0.4]]


def test_an_agent_comes_back_where_the_mode_waits_to_be_asked():
    env, _ = staged((0, 0), (9, 0), mode="classic")
    knock_out(env, 2, by=1)
    step(env, times=round(10 * env.sandbox.match.world.rules.respawn_time) + 3)
    assert read(step(env)[1], "self.health") == [1]


def test_the_default_reward_is_as_documented():
    assert default_reward(Progress(50, 20, 4, 2, 0.25, 1), None) == pytest.approx(0.3 + 2 + 0.25 + 1)


def test_an_episode_that_is_cut_off_is_truncated_and_one_that_ends_is_terminated():
    def ending(**options):
        env = gymnasium.make("game.env:Brawl-v0", **options)
        env.reset(seed=1)
        return next((n, *end) for n in range(1, 99) if any(end := env.step(STAND)[2:4]))

    assert ending(max_cycles=3) == (3, False, True)
    assert ending(duel=True, time_limit=1) == (10, True, False)


def test_a_seed_fixes_a_whole_series_of_different_episodes():
    def series(seed):
        env = parallel_env(character=None)
        return [env.reset(seed=each)[0]["player_0"].tobytes() for each in (seed, None, None)]

    first = series(1)
    assert first == series(1) and len({*first, *series(2)}) == 6
