import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from game import Sandbox
from game.cli import main
from game.client.bot_file import BotFile, ScriptedBot
from game.tools.tournament.report import wilson_interval

IDLE = "def act(player):\n    pass\n"
HUNTER = """
def act(player):
    for foe in player.enemies[:1]:
        player.move_to(foe.x, foe.y)
        player.attack(foe.x, foe.y)
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return write


@pytest.fixture
def hold(capfd):
    """Returns the report, and all that went to standard error."""

    def hold(*arguments):
        assert main(["simulate", "--jobs=1", "--arena=field", *arguments]) == 0
        out, err = capfd.readouterr()
        return json.loads(out.splitlines()[-1]), err

    return hold


def test_a_bot_alone_meets_every_level_with_one_result_on_any_number_of_processes(write, hold):
    wanderer = HUNTER + "        player.dash(random.uniform(-9, 9), 0)\nimport random"
    arguments = write("mine.py", wanderer), "--duel", "--matches=12"
    report, progress = hold(*arguments)
    assert set(report["win_rates"]["bot"]) == {"mine", "easy", "normal", "hard"}
    assert len(report["win_rates"]["pairing"]) == 6 and report["matches"] == 12
    for record in report["records"]["bot"].values():
        assert record["won"] + record["drawn"] + record["lost"] == 6 and not record["forfeits"]
        assert record["interval"][0] <= record["rate"] <= record["interval"][1]
    assert "Played 12 of 12." in progress
    assert hold(*arguments, "--jobs=2")[0] == report


def test_each_contender_fills_a_team(write, hold):
    rules = write("teams.toml", "version = 2\nteams = true\nscore_limit = 2")
    checker = (
        HUNTER + "    assert [o.name[:4] for o in player.others if o.team == player.me.team] == ['mine'] * 2"
    )
    report, _ = hold(write("mine.py", checker), write("idle.py", IDLE), f"--mode={rules}", "--matches=2")
    assert report["win_rates"]["bot"] == {"mine": 1, "idle": 0}
    assert [record["score"] for record in report["records"]["bot"].values()] == [2, 0]


def test_bots_change_places_and_keep_their_character_and_a_draw_is_no_loss(write, hold):
    rules = write("short.toml", "version = 2\ntime_limit = 5\ncountdown = 0")
    teller = "CHARACTER = 'panda'\ndef act(player):\n    print(player.me.character, player.me.id)"
    files = write("mine.py", teller), write("idle.py", IDLE)
    report, err = hold(*files, f"--mode={rules}", "--duel", "--matches=2", "--character=ninja")
    assert {line for line in err.splitlines() if "Played" not in line} == {"panda 1", "panda 2"}
    assert [report["records"]["bot"]["mine"][key] for key in ("won", "drawn", "lost")] == [0, 2, 0]


def test_a_bot_comes_back_where_the_mode_waits_to_be_asked(write):
    bot, box = ScriptedBot(BotFile.read(Path(write("idle.py", IDLE)))), Sandbox("classic", "field", seed=1)
    player = box.join()
    box.add_bot("hard")
    while player.me.deaths < 2 and not box.finished:
        bot.play(player)
        box.step()
    assert player.me.deaths == 2


def test_in_a_cooperative_mode_each_contender_faces_the_enemies_by_itself(write, hold):
    rules = write("waves.toml", "version = 2\ngoal = 'waves'\nscore_limit = 1\ntime_limit = 60")
    report, _ = hold(write("idle.py", IDLE), "hard", f"--mode={rules}", "--matches=2", "--bots=2")
    assert report["win_rates"] == {"bot": {"hard": 1, "idle": 0}, "pairing": {}} and not report["draws"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("player.mvoe_to(0, 0)", ['bad.py", line 3, in act', "AttributeError"]),
        ("raise ValueError(player.me.x)", ["ValueError"]),
        ("sys.exit(0)", ["SystemExit"]),
        ("input()", ["EOFError"]),
        ("player.close()", ["left the match"]),
        ("os._exit(7)", ["exit code 7"]),
    ],
)
def test_a_bot_that_fails_loses_that_match_and_is_told_why_once(write, hold, body, words):
    bad = write("bad.py", f"import os, sys\ndef act(player):\n    {body}\n")
    report, err = hold(bad, write("idle.py", IDLE), "--duel", "--matches=2")
    assert report["win_rates"]["bot"] == {"idle": 1, "bad": 0}
    assert report["records"]["bot"]["bad"]["forfeits"] == 2
    assert err.count("bad forfeits") == 1 and all(word in err for word in words)
    assert "tournament" not in err.replace(str(os.getcwd()), "") and "bot_file" not in err  # noqa: PTH109


@pytest.mark.parametrize("failure", ["1 / 0", "os._exit(7)"])
def test_when_both_bots_fail_the_later_to_do_so_does_not_win(write, hold, failure):
    early = write("early.py", f"import os\ndef act(player):\n    {failure}\n")
    late = write("late.py", "def act(player):\n    assert player.world.time < 4000\n")
    report, err = hold(early, late, "--duel", "--matches=2")
    for name, record in report["records"]["bot"].items():
        assert (record["lost"], record["forfeits"], err.count(f"{name} forfeits")) == (2, 2, 1)


def test_a_bot_that_never_returns_is_stopped_and_then_withdrawn(write, hold):
    stuck = write("stuck.py", "def act(player):\n    while True: pass\n")
    report, err = hold(stuck, "easy", "--duel", "--matches=40", "--patience=1", "--jobs=3")
    assert report["win_rates"]["bot"] == {"easy": 1, "stuck": 0} and report["matches"] == 40
    assert err.count("did not return in time") == err.count('stuck.py", line 2 in act') == 1
    assert "loses the rest" in err


def test_bots_share_nothing_between_matches_or_with_each_other(write, capfd):
    """They have one name, that of a library, and each has a module of one name beside it."""
    bot = """
import dataclasses, random
import helper

@dataclasses.dataclass
class Memory:
    players: "set"

memory = Memory(set())

def act(player):
    import late
    if not memory.players:
        print("chatter", random.random())
    for seen in memory.players, helper.seen, late.seen:
        seen.add(player)
        assert len(seen) == 1
    assert helper.FOLDER == late.FOLDER == {folder!r}
    for foe in player.enemies:
        player.move_to(foe.x, foe.y)
        player.attack(foe.x, foe.y)
"""
    for folder in "ab":
        write(f"{folder}/random.py", "\ufeff" + bot.format(folder=folder).replace("\n", "\r\n"))
        for helper in "helper", "late":
            write(f"{folder}/{helper}.py", f"FOLDER = {folder!r}\nseen = set()")
    files = "a/random.py", "b/random.py", "b/random.py"
    assert main(["simulate", *files, "--duel", "--arena=field", "--matches=3", "--jobs=1"]) == 0
    out, err = capfd.readouterr()
    assert "forfeits" not in err and err.count("chatter") == 6 and "chatter" not in out
    assert set(json.loads(out.splitlines()[-1])["win_rates"]["bot"]) == {*files, "b/random.py (2)"}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def act(player)\n    pass", "mine.py, line 1, column 16: expected ':'"),
        ("def play(player): ...", "has no function act(player)"),
        (IDLE.encode("utf-16"), "save it as UTF-8"),
        ("def act(): ...", "has no function act(player)"),
        ("async def act(player): ...", "without async"),
        ("import nothing_of_the_kind\n" + IDLE, "No module named 'nothing_of_the_kind'"),
        ("CHARACTER = 'pnda'\n" + IDLE, "did you mean 'panda'"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_bot_is_refused_before_any_match(write, capfd, source, cause):
    with pytest.raises(SystemExit) as ended:
        sys.exit(main(["simulate", write("mine.py", source)]))
    out, err = capfd.readouterr()
    assert ended.value.code and cause in f"{ended.value.code}{err}" and not out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hrad"], "did you mean 'hard'"),
        (["mine"], "did you mean 'mine.py'"),
        (["gone.py"], "gone.py: cannot be read"),
        (["mine.py", "--bot-level=easy"], "name levels beside the files"),
        (["mine.py", "--arena=nothing"], "no built-in arena"),
    ],
)
def test_bad_options_are_named(write, capsys, arguments, cause):
    write("mine.py", IDLE)
    with pytest.raises(SystemExit) as ended:
        sys.exit(main(["simulate", *arguments]))
    assert ended.value.code and cause in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot press Ctrl-C there")
def test_ctrl_c_gives_the_table_so_far_and_leaves_no_process(write):
    bot = write("mine.py", "print('loaded')\n" + HUNTER)
    command = [sys.executable, "-m", "game", "simulate", bot, "easy", "--duel", "--matches=9999", "--jobs=1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        for _ in range(5):
            assert process.stderr.readline() == "loaded\n"
        os.killpg(process.pid, signal.SIGINT)
        out, err = process.communicate(timeout=30)  # a process that was left would hold the pipes open
    assert process.returncode == 130 and "Traceback" not in err
    assert 2 <= json.loads(out.splitlines()[-1])["matches"] < 9999


def test_the_interval_is_wilsons():
    assert [wilson_interval(*record) for record in [(0, 10), (5, 10), (81, 263)]] == [
        (0, 0.278),
        (0.237, 0.763),
        (0.255, 0.366),
    ]
