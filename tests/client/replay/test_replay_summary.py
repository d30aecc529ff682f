import json
from pathlib import Path

import pytest

from game.client.replay import Recorder, Replay, load, shelf
from game.client.replay.file import read_header
from game.client.replay.summary import summarise
from tests.support.recordings import record_match
from tests.support.table import Table

VERSION_1 = sorted((Path(__file__).parents[2] / "formats" / "replays-1").glob("*.brawl"))


def test_those_who_left_early_or_during_the_results_are_named(tmp_path, monkeypatch):
    replay = load(record_match(tmp_path, ["Ann", "Bob", "Cy", "Di"], leaves_early="Cy", winner="Di"))
    opened, chapter = [], Replay.chapter
    monkeypatch.setattr(Replay, "chapter", lambda self, index: opened.append(index) or chapter(self, index))
    summary = summarise(replay)
    assert [fighter.name for fighter in summary.fighters] == ["Di", "Ann", "Bob"]
    assert (summary.winner, summary.left) == (summary.fighters[0].id, ("Cy",))
    assert len(opened) == 3 < len(replay.spans)


def test_a_draw_is_not_a_recording_that_was_cut_before_the_end(tmp_path):
    path = record_match(tmp_path, ["Ann", "Bob"])
    assert summarise(load(path)).winner == 0
    whole = path.read_bytes()
    path.write_bytes(whole[: whole.index(load(path).packed[1])])
    cut = summarise(load(path))
    assert (cut.winner, {fighter.name for fighter in cut.fighters}) == (None, {"Ann", "Bob"})


def test_a_lobby_is_not_recorded_and_parts_the_matches_around_it():
    table = Table("deathmatch", bots=0)
    recorder, match = Recorder(table.join("Ann").world), table.room.match
    table.each_frame.append(recorder.update)
    for _ in range(2):
        match.start(0)
        table.run(1)
        match.open_lobby()
        table.run(4)
    recorder.close()
    replays = list(map(load, shelf.paths()))
    assert [(replay.end - replay.start < 2000, replay.fault) for replay in replays] == [(True, None)] * 2


@pytest.mark.parametrize("path", VERSION_1, ids=lambda path: path.stem)
def test_version_1_is_summarised_as_its_release_showed_it(path):
    scenes = [scene for _time, scene in json.loads(path.with_suffix(".json").read_text("utf-8"))["scenes"]]
    last = next((scene for scene in scenes if scene["phase"] == "RESULTS"), scenes[-1])
    replay = load(path)
    summary = summarise(replay)
    assert read_header(path) == replay.header
    assert {fighter.name for fighter in summary.fighters} == {name for name, *_ in last["fighters"]}
    assert [*summary.left, *(fighter.name for fighter in summary.fighters if not fighter.bot)] == ["小梅"]
    assert (summary.winner is not None) == (last["phase"] == "RESULTS")
    if summary.winner and summary.teams:
        assert last["team_scores"][summary.winner - 1] == max(last["team_scores"])
    elif summary.winner:
        assert summary.winner == summary.fighters[0].id
