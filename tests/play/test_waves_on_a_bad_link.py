"""Waves between a real server and real players: late joiners, a dropped link, a party and a replay."""

import pytest

from game import Sandbox
from game.client import events
from game.client.replay import load
from game.client.replay.playback import Playback
from game.sim.catalogue import load_arena, load_rules
from game.sim.facts import Phase
from tests.support.table import Table, hotel
from tests.support.waves import RULES, bless, standing_enemies, strike_down


@pytest.fixture
def table(tmp_path):
    (tmp_path / "late.toml").write_text(RULES + 'starting_wave = 5\ncountdown = 0\narena = "gatehouse"')
    return Table(str(tmp_path / "late.toml"), room_size=2)


def test_a_latecomer_finds_a_seat_the_boss_and_the_boons_that_they_missed(table):
    ann = table.join("Ann", hotel())
    table.run_until(lambda: len(standing_enemies(table.world)) > 2, 20)
    late = table.join("Bo", hotel())
    table.run(1)
    assert table.room.info.players == 2 and late.world.mode.wave == 5 and sum(late.me.state.boons) == 4
    boss = next(each for each in late.others if each.state.is_boss)
    assert boss.max_hp == table.world.fighters[boss.id].character.health > 1000
    strike_down(table.room.match, *standing_enemies(table.world))
    table.run(2.5)
    comings = [event for event in ann.events if isinstance(event, events.Entered | events.Left)]
    assert [event.fighter.name for event in comings if event.fighter is not ann.me] == ["Bo"]


def test_a_quicker_walk_and_dash_are_predicted(table):
    ann = table.join("Ann", hotel())
    table.room._bots.act = lambda now: None  # so that no enemy pushes her
    bless(table.room.match, table.world.fighters[ann.me.id], "swift", "swift", "swift")
    table.run(4)
    table.place((ann, -12, 0))
    corrected = ann.world.corrected
    for _ in range(2):
        ann.dash(14, 0)
        ann.move_to(14, 0)
        table.run(1.2)
    table.run(2)
    assert len([event for event in ann.events if type(event) is events.Dash]) == 2
    assert ann.world.corrected - corrected < 0.1 and ann.me.x == 14


def test_a_lone_run_survives_leaving_and_coming_back(table):
    ann, _watcher = table.join("Ann", secret=b"a" * 32), table.join("Wu", watch=True)
    table.run(2)
    boons = ann.me.state.boons
    ann.close()
    table.run(10)
    ann = table.join("Ann", secret=b"a" * 32)
    assert (ann.world.phase, ann.me.state.boons, ann.me.deaths) == (Phase.FIGHT, boons, 0) and ann.me.alive


def test_a_party_plays_it_and_then_another_mode_with_nothing_left_over():
    table = Table("deathmatch")
    ann = table.join("Ann", room="Den", private=True)
    bo = table.join("Bo", hotel(), invite=ann.party.invite)
    ann.party.configure(mode="waves", bots=5)
    table.run(0.5)
    ann.party.start()
    table.run_until(lambda: any(other.npc for other in bo.others), 20)
    bless(table.room.match, table.world.fighters[bo.me.id], "vigour")
    assert len(bo.world.contestants) == 4 and len(bo.party.members) == 2
    ann.party.end_match()
    table.run(1)
    assert bo.world.phase is Phase.RESULTS and len(bo.world.fighters) == 4
    ann.party.configure(mode="deathmatch")
    ann.party.start()
    table.run(2)
    assert len(bo.world.fighters) == 7 and not any(each.npc or each.team for each in bo.others)
    assert not bo.me.state.boons and bo.me.state.character in bo.world.rules.playable


def test_seeking_in_a_replay_shows_what_was_played(tmp_path):
    (tmp_path / "short.toml").write_text(RULES + "starting_wave = 9\ntime_limit = 50")
    box, played = Sandbox(str(tmp_path / "short.toml"), "kiln", bots=1, bot_level="hard", seed=2), {}

    def picture(world):
        return world.mode.progress, {id: (f.character, f.hp, f.boons) for id, f in world.fighters.items()}

    while not box.finished:
        box.step(2.3)
        played[box.match.now] = picture(box.match.world)
    box.save_replay(tmp_path / "run.replay")
    playback = Playback(load(tmp_path / "run.replay"))
    marks = [at for span in playback.replay.spans for at in span.knock_outs]
    (bot,) = box.match.world.contestants
    assert len(marks) == bot.deaths < bot.kills
    for time in sorted(played, reverse=True)[1:]:
        playback.seek(time)
        assert picture(playback.world.sim) == played[time]
    assert {progress.wave for progress, _ in played.values()} >= {9, 10}


def test_a_public_room_gets_its_bots_and_its_teams_back_in_the_next_mode():
    table = Table("waves", bots=5)
    ann = table.join("Ann")
    table.run_until(lambda: any(other.npc for other in ann.others), 20)
    assert len(ann.world.contestants) == 4
    table.room.match.load((load_rules("teams"), load_arena("temple")))
    table.room.match.start(3)
    table.run(1)
    assert sorted(fighter.team for fighter in ann.world.fighters.values()) == [1, 1, 1, 2, 2, 2]
