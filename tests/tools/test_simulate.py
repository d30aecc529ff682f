import json
import subprocess
import sys

import pytest

from game.cli import main
from game.sim.combat.characters import BUILT_IN
from game.tools.simulate import Entrant, Experiment, Outcome
from game.tools.simulate_report import summarise


def simulate(capsys, *arguments):
    assert main(["simulate", "--jobs=1", *arguments]) == 0
    return capsys.readouterr().out


def last_line(printed):
    return json.loads(printed.splitlines()[-1])


def test_a_seed_gives_one_result_on_any_number_of_processes(capsys):
    arguments = ["--duel", "--matches=16", "--seed=5"]
    command = [sys.executable, "-m", "game", "simulate", "--jobs=2", *arguments]
    shared = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert shared == simulate(capsys, *arguments)
    assert last_line(shared)["win_rates"] != last_line(simulate(capsys, *arguments, "--seed=6"))["win_rates"]


def test_a_reader_who_stops_early_gets_no_traceback():
    command = [sys.executable, "-m", "game", "simulate", "--duel", "--matches=1"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


def test_thirty_duels_cover_every_pairing_from_both_sides(capsys):
    found = last_line(simulate(capsys, "--duel", "--matches=30"))
    rates = found["win_rates"]
    assert (found["matches"], set(rates["character"]), len(rates["pairing"])) == (30, set(BUILT_IN), 15)
    assert sum(rates["side"].values()) + found["draws"] / 30 == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize(
    ("rules", "sides"),
    [
        ("version = 2\nscore_limit = 2", 4),
        ("version = 2\nteams = true\nscore_limit = 2", 2),
        ("version = 2\ngoal = 'survival'\nscore_limit = 1", 4),
        ("goal = 'endless'\nwalk_speed = 0.5", 4),
    ],
)
def test_every_kind_of_mode_is_played_to_an_end(capsys, tmp_path, rules, sides):
    (path := tmp_path / "mode.toml").write_text(rules)
    found = last_line(simulate(capsys, f"--mode={path}", "--arena=lake", "--bots=4", "--matches=1"))
    assert sorted(found["win_rates"]["side"].values()) == [0] * (sides - 1) + [1 - found["draws"]]


def test_a_rule_sets_own_character_is_measured(capsys, tmp_path):
    (path := tmp_path / "mode.toml").write_text(
        "version = 2\ncharacters = ['monk', 'giant']\n[character.giant]\nhealth = 900\n"
        "attack.parts = [{ kind = 'projectile', damage = 60 }]"
    )
    found = last_line(simulate(capsys, f"--mode={path}", "--duel", "--matches=6"))
    assert found["win_rates"]["pairing"] == {"giant v monk": 1}


def test_the_rates_count_wins_draws_and_who_finished_ahead():
    def match(*scores):
        names = zip("abc", (1, 2, 3), scores, strict=True)
        won = [score == max(scores) and scores.count(score) == 1 for score in scores]
        return Outcome(
            [Entrant(n, side, n == "a", score, score, won[side - 1]) for n, side, score in names], 9
        )

    found = summarise(Experiment(), [match(5, 3, 1), match(2, 2, 0)])
    assert found["draws"] == 1
    assert found["win_rates"] == {
        "character": {"a": 0.5, "b": 0, "c": 0},
        "pairing": {"a v b": 0.75, "a v c": 1, "b v c": 1},
        "side": {"1": 0.5, "2": 0, "3": 0},
        "challenger": {"all": 0.5, "character": {"a": 0.5}},
    }


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--matches=0"], "whole number"),
        (["--bots=1"], "at least 2"),
        (["--duel", "--bots=4"], "not allowed"),
        (["--character=pnda"], "panda"),
        (["--challenger=naive", "--deny=dash"], "only walks and attacks"),
        (["--mode=nothing"], "no built-in mode"),
        (["--arena=nothing"], "no built-in arena"),
    ],
)
def test_bad_options_are_named(capsys, arguments, cause):
    with pytest.raises(SystemExit) as ended:
        sys.exit(main(["simulate", *arguments]))
    assert ended.value.code and cause in capsys.readouterr().err
