"""Runs the short examples of docs/bots.md as they are printed, and checks its tables."""

import json
import re
import runpy
from pathlib import Path

import pytest

from game.cli import main
from game.client.replay import load

PAGE = (Path(__file__).parents[2] / "docs" / "bots.md").read_text(encoding="utf-8")
EXAMPLES = {code.split()[1]: code for code in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name, code in EXAMPLES.items():
        (tmp_path / name).write_text(code, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def test_every_example_has_a_test():
    """The last two need Stable-Baselines3, so tests/benchmarks/learning.py runs them."""
    assert list(EXAMPLES) == ["sparrow.py", "spar.py", "crowd.py", "coward.py", "train.py", "learner.py"]


def test_the_bot_has_15_lines_and_beats_an_easy_one(capfd):
    assert len(EXAMPLES["sparrow.py"].splitlines()) == 15
    assert main(["simulate", "sparrow.py", "easy", "--duel", "--matches=8", "--jobs=1"]) == 0
    assert json.loads(capfd.readouterr().out.splitlines()[-1])["win_rates"]["bot"]["sparrow"] > 0.5


def test_the_sandbox():
    box = runpy.run_path("spar.py")["box"]
    assert box.winners and box.scores["Sparrow"] and load(Path("spar.brawl")).knock_outs


def test_the_parallel_environment(capsys):
    runpy.run_path("crowd.py")
    assert capsys.readouterr().out == "Played 33.0 seconds\n"


def test_a_reward_of_ones_own(capsys):
    runpy.run_path("coward.py")
    assert 0 < float(capsys.readouterr().out.removeprefix("Reward:")) <= 1


def test_the_observation_is_documented_field_by_field():
    from game.env import FIELDS

    section = PAGE.partition("### Observations")[2].partition("###")[0]
    for word, fields in re.findall(r"^A (place|body) is (.*)", section, re.MULTILINE):
        section = re.sub(rf"(?<=[|,] ){word}\b", fields, section)
    documented = [
        f"{group}{number if count != '1' else ''}.{field}"
        for group, count, fields in re.findall(r"^\| `(\w+)` \| (\d) \|.*\|(.*)\|$", section, re.MULTILINE)
        for number in range(int(count))
        for field in re.findall(r"`(\w+)`", fields)
    ]
    assert tuple(documented) == FIELDS and f"is {len(FIELDS)} numbers" in section
