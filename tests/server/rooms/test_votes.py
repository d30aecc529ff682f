import pytest

from game.sim.facts import Phase
from net import Failure, Reason
from tests.support.table import Table


def notices(player):
    return [line.text for line in player.connection.lines if not line.name]


def crowd(table, count, ip=lambda number: f"10.0.0.{number}"):
    return [table.join(f"P{n}", ip=ip(n), secret=bytes([n + 1])) for n in range(count)]


def test_the_players_choose_the_next_match_and_without_votes_the_rotation_goes_on(tmp_path):
    (tmp_path / "quick.toml").write_text("version = 1\ntime_limit = 5\ncountdown = 0\nresults_time = 2")
    table = Table(str(tmp_path / "quick.toml"))
    ann, bob, cy = crowd(table, 3)
    watcher = table.join("Wes", watch=True)
    assert not ann.candidates
    table.run_until(lambda: ann.candidates)
    usual = ann.candidates[0].arena
    table.run_until(lambda: ann.world.phase is Phase.FIGHT)
    assert (ann.world.arena.name, ann.world.arena.theme) == (usual, "bamboo")
    table.run_until(lambda: all(player.candidates for player in table.players))
    for player, candidate in ((ann, 1), (ann, 2), (bob, 2), (cy, 1), (watcher, 1)):
        player.vote(candidate)
    table.run(0.5)
    assert [candidate.votes for candidate in cy.candidates] == [0, 1, 2, 0]
    chosen = cy.candidates[2].arena
    table.run_until(lambda: ann.world.phase is Phase.FIGHT)
    assert ann.world.arena.name == chosen


def test_three_players_can_vote_someone_out_for_ten_minutes():
    table = Table()
    *voters, target = crowd(table, 4)
    voters[0].say("/kick P3")
    table.run(61)
    assert "after a minute" in notices(voters[0])[0]
    for voter in voters:
        assert not target.failure
        voter.say("/KICK p3")
        table.run(1)
    assert target.failure.reason is Reason.KICKED
    with pytest.raises(Failure, match="voted you out"):
        table.join("Other", ip="10.0.0.3")
    assert table.join("P3", room="", ip="10.0.0.3").connection.room == "main 2"
    assert not any(player.chat for player in table.players)


@pytest.mark.parametrize(("players", "voters", "addresses"), [(3, 2, 3), (6, 5, 2), (8, 3, 8)])
def test_two_people_or_a_minority_cannot_vote_anyone_out(players, voters, addresses):
    table = Table()
    everyone = crowd(table, players, lambda number: f"10.0.0.{number % addresses}")
    table.run(61)
    for voter in everyone[:voters] * 2:
        voter.say(f"/kick P{players - 1}")
    table.run(1)
    assert "votes to kick" in notices(everyone[-1])[0]
    assert not everyone[-1].failure


def test_a_command_is_never_sent_as_chat():
    table = Table()
    ann, bob = crowd(table, 2)
    for line in ("/help", "/dance now", "／help", "/ban P1", "/kick nobody", "//help"):
        ann.say(line)
    table.run(1)
    assert [line.text for line in bob.chat] == ["/help"]
    assert "/kick" in notices(ann)[0]
    assert "no command /dance" in notices(ann)[1]
    assert (len(notices(ann)), notices(bob)) == (5, [])


def test_a_server_whose_host_chose_no_mode_offers_several_that_have_an_end():
    table = Table("deathmatch", any_mode=True)
    (ann,) = crowd(table, 1)
    table.run(4)
    table.room.match.end_match()
    table.run_until(lambda: ann.candidates)
    modes = [candidate.mode for candidate in ann.candidates]
    assert len(set(modes[1:])) == 3 and "classic" not in modes
    ann.vote(3)
    table.run_until(lambda: ann.world.phase is Phase.COUNTDOWN)
    assert ann.world.rules.name == modes[3]
