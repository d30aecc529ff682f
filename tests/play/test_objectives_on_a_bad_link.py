"""The shrine and the scrolls, for players on a bad link, latecomers, parties and replays."""

import random

import pytest

from game.client import events
from game.client.replay import load
from game.client.replay.playback import Playback
from game.sim.facts import Phase
from game.tools.sandbox import Sandbox
from tests.server.rooms.test_party import open_party, reach
from tests.support.dojo import arena_with
from tests.support.table import Table, hotel


@pytest.fixture
def arena(tmp_path):
    path = tmp_path / "arena.txt"
    path.write_text(arena_with(stand_1=[(-8, 0)], stand_2=[(8, 0)], shrine=[(0, 0), (7, 7), (-7, -7)]).text)
    return str(path)


def seat(mode, arena):
    """Ann and Cy are blue."""
    table = Table(mode, arenas=(arena,))
    players = [table.join(name, hotel()) for name in ("Ann", "Bo", "Cy")]
    table.run(5)
    return table, *players


def seen(player, kind):
    return [event for event in player.events if type(event) is kind]


def carrier(player):
    return next((marker.holder for marker in player.world.markers if marker.holder), None)


def test_carrying_and_passing_need_no_correction(arena):
    table, ann, bo, cy = seat("flag", arena)
    table.place((ann, 8, -3), (bo, 0, -9), (cy, 2, 8))
    corrected = ann.world.corrected
    ann.move_to(8, 10)
    table.run(1.4)
    assert carrier(bo) == ann.me.id
    ann.skill(2, 8)
    table.run(0.04)
    assert [event.receiver.name for event in seen(ann, events.Threw)] == ["Cy"]
    table.run(2)
    assert [carrier(player) for player in (ann, bo, cy)] == [cy.me.id] * 3
    assert len(seen(ann, events.Threw)) == len(seen(bo, events.Threw)) == 1
    assert ann.world.corrected - corrected < 0.1 and not ann.me.skill_cooldown and not table.disagreements()


def test_a_skill_that_was_meant_before_the_touch_was_known_does_not_throw(arena):
    table, ann, bo, cy = seat("flag", arena)
    table.place((ann, 8, -2), (bo, 0, -9), (cy, 0, 9))
    ann.move_to(8, 0)
    table.run(0.2)
    ann.skill(8, 9)
    table.run(2)
    assert carrier(bo) == ann.me.id and ann.me.skill_cooldown


def test_a_latecomer_sees_the_carrier_at_its_pace(arena):
    table, ann, bo, cy = seat("flag", arena)
    table.place((ann, 8, 0), (bo, 0, -9), (cy, 0, 9))
    late = table.join("Di", hotel())
    ann.move_to(0, 0)
    table.run(1.5)
    assert carrier(late) == ann.me.id
    assert late.world.sim.fighters[ann.me.id].track[-1] == table.world.fighters[ann.me.id].track[-1]


def test_a_latecomer_sees_the_shrine_its_holder_and_its_next_place(arena):
    table, ann, bo, cy = seat("hill", arena)
    table.place((ann, 0, 0), (bo, 0, -9), (cy, 0, 9))
    table.run(12)
    late = table.join("Di", hotel())
    table.run(0.5)
    truth = table.world.mode.markers(table.world, table.room.match.now)
    assert [marker[:6] for marker in late.world.markers] == [marker[:6] for marker in truth]
    assert len(truth) == 2 and truth[0].side == 1 and late.world.team_scores[0] >= 10


@pytest.mark.parametrize("mode", ["hill", "hill-solo", "flag"])
def test_a_party_plays_it_and_nothing_counts_in_the_lobby(mode, arena):
    table, owner, guest = open_party("Bob", bots=0)
    owner.party.configure(mode=mode, arena=arena, score_limit=1)
    table.run(2)
    table.place((owner, 8 * (mode == "flag"), 0), (guest, 0, 9))
    table.run(3)
    assert guest.world.phase is Phase.LOBBY and guest.world.markers and not seen(guest, events.Announced)
    owner.party.start()
    reach(table, guest, Phase.FIGHT)
    theirs = 8 if owner.me.team == 1 else -8
    table.place((owner, theirs * (mode == "flag"), 0), (guest, 0, 9))
    owner.move_to(-theirs * (mode == "flag"), 0)
    reach(table, guest, Phase.RESULTS)
    assert guest.world.winner == owner.me.state.side


@pytest.mark.parametrize("mode", ["hill", "flag"])
def test_seeking_in_a_replay_shows_what_was_seen(mode, tmp_path):
    box = Sandbox(mode, bots=6, bot_level="hard", seed=4)
    world, moments = box.join(watch=True).world, []
    while not box.finished and (len(moments) < 90 or not any(moments[-10][2])):
        box.step(0.5)
        moments.append((world.time, world.markers, list(world.team_scores)))
    box.save_replay(tmp_path / "match.brawl")
    playback = Playback(load(tmp_path / "match.brawl"))
    assert any(moments[-1][2])
    for time, markers, scores in random.Random(1).sample(moments[:-2], 25):
        playback.seek(time)
        assert (playback.world.markers, playback.world.team_scores) == (markers, scores)
