"""Trains the manual's example, and then plays it over a real connection: python -m tests.benchmarks.learning

It needs Stable-Baselines3, which is not a dependency, and runs for some minutes in one process. The clocks
stop while it measures. Exits with 1 if the policy does not come to win 70% of its duels.
"""

import argparse
import contextlib
import os
import re
import sys
import tempfile
import time
from pathlib import Path

import gymnasium

from game import connect
from game.client.bot_file import BotFile, ScriptedBot
from tests.support.live import brawl_server

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
EXAMPLES = {code.split()[1]: code for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)}
ROOMS = 6
DUELS, FIRST_SEED = 200, 10_000  # training uses none of these seeds


def share_won(model, options):
    envs = [gymnasium.make("Brawl-v0", **options) for _ in range(DUELS)]
    playing = {env: env.reset(seed=FIRST_SEED + number)[0] for number, env in enumerate(envs)}
    wins = 0
    while playing:
        for env, action in zip(list(playing), model.predict(list(playing.values()))[0], strict=True):
            playing[env], _, terminated, truncated, info = env.step(action)
            if terminated or truncated:
                wins += info["is_success"]
                del playing[env]
    return wins / DUELS


def train(folder, steps, rows):
    example = {"__name__": "train"}
    exec(EXAMPLES["train.py"], example)
    model, wall, processor = example["model"], 0, 0
    print("    steps   wall    CPU  duels won")
    for row in range(rows + 1):
        if row:
            began = time.perf_counter(), time.process_time()
            model.learn(steps * row // rows - model.num_timesteps, reset_num_timesteps=False)
            wall, processor = (
                wall + time.perf_counter() - began[0],
                processor + time.process_time() - began[1],
            )
        won = share_won(model, example["DUEL"])
        print(f"{model.num_timesteps:9,} {wall:4.0f} s {processor:4.0f} s {won:10.1%}", flush=True)
    model.save(folder / "learner")
    return won


def play_online(folder, seconds):
    """In several rooms at once, each with an easy bot, since one room sees few knock-outs."""
    (folder / "learner.py").write_text(EXAMPLES["learner.py"], encoding="utf-8")
    bots = [ScriptedBot(BotFile.read(folder / "learner.py")) for _ in range(ROOMS)]
    (rules := folder / "long.toml").write_text("version = 2\nscore_limit = 10000\ntime_limit = 86400")
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(
            brawl_server(f"--mode={rules}", "--bots=1", "--bot-level=easy", "--seed=1")
        )
        players = [
            stack.enter_context(connect(server.address, "Learner", f"room {number}", character=bot.character))
            for number, bot in enumerate(bots)
        ]
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            for bot, player in zip(bots, players, strict=True):
                player.update()
                bot.play(player)
            time.sleep(1 / 60)
        for player in players:
            me, (rival,) = player.me, player.others
            print(
                f"over {player.link.transport}, against an easy {rival.character}: {me.kills} to {me.deaths}"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=400_000)
    parser.add_argument("--rows", type=int, default=4)
    parser.add_argument("--seconds", type=int, default=300, help="of play over the connection")
    parser.add_argument("--keep", metavar="FOLDER", help="for the weights; default: they are thrown away")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["BRAWL_HOME"], folder = scratch, Path(options.keep or scratch)
        won = train(folder, options.steps, options.rows)
        play_online(folder, options.seconds)
    return 0 if won >= 0.7 else 1


if __name__ == "__main__":
    sys.exit(main())
