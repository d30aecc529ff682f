import hashlib
import math
import os
import socket
import subprocess
import sys
import threading
import time

import pytest

from game import Sandbox
from game.client import events
from game.client.replay import Playback, load
from game.client.world import ClientWorld
from game.sim.catalogue import ARENAS, RULE_SETS

LINKS = pytest.mark.parametrize(
    "link", [{}, {"delay": 0.15, "jitter": 0.02, "loss": 0.1}], ids=["direct", "bad"]
)


def hunt(player):
    me = player.me
    if not me.alive:
        player.respawn()
    elif enemies := [other for other in player.others if other.alive]:
        prey = min(enemies, key=lambda enemy: math.dist((me.x, me.y), (enemy.x, enemy.y)))
        if math.dist((me.x, me.y), (prey.x, prey.y)) > 4:
            player.move_to(prey.x, prey.y)
        elif not me.attack_cooldown:
            player.attack(prey.x, prey.y)


def play_out(box, *players):
    while not box.finished:
        for player in players:
            hunt(player)
        box.step(1 / 30)
    return box


def digest(seed, link):
    box = Sandbox(bots=3, bot_level="hard", seed=seed, time_limit=8, **link)
    play_out(box, box.join("Scout", character="ninja"))
    return hashlib.sha256(repr(box.match.tape).encode()).hexdigest()


@LINKS
def test_a_seed_and_the_same_orders_give_the_same_match_in_any_process(link):
    code = f"from tests.tools.test_sandbox import digest; print(digest(1, {link}))"
    other = subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"})
    assert other.decode().strip() == digest(1, link) != digest(2, link)


def test_a_match_without_a_seed_can_be_had_again():
    first = play_out(Sandbox(bots=3, time_limit=5))
    assert play_out(Sandbox(bots=3, time_limit=5, seed=first.seed)).match.tape == first.match.tape


@LINKS
def test_a_player_sees_the_match_to_its_end_without_a_socket_thread_clock_or_file(link, monkeypatch, home):
    Sandbox(**link).join()  # the libraries may look at the clock as they load
    with monkeypatch.context() as patch:
        for module, name in (socket, "socket"), (threading.Thread, "start"), (time, "sleep"):
            patch.setattr(module, name, None)
        for name in ("perf_counter", "monotonic", *(() if link else ("thread_time",))):
            patch.setattr(time, name, None)
        box = Sandbox(arena="field", seed=1, score_limit=1, **link)
        hunter, prey = box.join("Hunter", character="Monk"), box.join("Prey", character="ninja")
        play_out(box, hunter)
    assert (box.winners, box.scores) == (["Hunter"], {"Hunter": 1, "Prey": 0})
    assert (prey.world.phase, prey.world.winner, prey.me.deaths) == ("results", hunter.me.id, 1)
    assert hunter.link.state == "connected" and not hunter.failure
    assert not home.exists() and not os.path.exists(os.environ["NET_KNOWN_HOSTS"])  # noqa: PTH110


@pytest.mark.parametrize(("mode", "arena"), list(zip(RULE_SETS, ARENAS * 3, strict=False)))
def test_every_mode_ends_and_stays_ended(mode, arena):
    box = Sandbox(mode, arena, bots=3, seed=1, time_limit=6)
    player = box.join("Scout")
    play_out(box, player)
    scores = box.scores
    box.step(60)
    assert box.finished and player.world.phase == "results" and box.scores == scores
    with pytest.raises(ValueError, match="is over"):
        box.join("Late")


@pytest.mark.parametrize("mode", ["deathmatch", "last-standing", "classic"])
def test_a_duel_ends_at_the_first_knock_out(mode):
    box = Sandbox(mode, "field", seed=1, duel=True)
    box.join("Prey")
    bot = box.add_bot("hard")
    assert play_out(box).winners == [bot]
    assert sum(fighter.deaths for fighter in box.match.world.fighters.values()) == 1


def test_the_enemies_of_a_cooperative_mode_fight_without_any_bot_and_are_not_listed():
    box = Sandbox("waves", seed=1, duel=True, time_limit=90)
    player = box.join("Prey")
    assert (play_out(box).winners, list(box.scores), player.me.deaths) == ([], ["Prey"], 1)


def test_a_whole_team_wins_and_the_highest_score_comes_first():
    box = Sandbox("teams", "field", seed=1, score_limit=1)
    *_, hunter = players = [box.join(name) for name in ("Ann", "Bob", "Cy", "Di")]
    while not box.finished:
        for foe in hunter.enemies[:1]:
            hunter.move_to(foe.x, foe.y)
            hunter.attack(foe.x, foe.y)
        box.step()
    assert box.winners == [player.me.name for player in players if player.me.team == hunter.me.team]
    assert len(box.winners) == 2 and next(iter(box.scores.items())) == ("Di", 1)


def test_a_tie_goes_on_except_in_a_duel():
    for duel in False, True:
        box = Sandbox(seed=1, duel=duel, time_limit=1)
        player, _ = box.join("Ann"), box.join("Bob")
        box.step(5)
        assert (box.finished, player.world.sudden_death, box.winners) == (duel, not duel, [])


@LINKS
def test_a_bot_has_its_own_level_or_else_the_sandboxs(link):
    def tape(usual, own):
        box = Sandbox(arena="field", seed=1, bot_level=usual, **link)
        box.join(), box.add_bot(own), box.step(5)
        return box.match.tape

    assert tape("easy", "hard") == tape("hard", None) != tape("easy", None)


def test_enemies_come_nearest_first_and_only_allies_hear_team_chat():
    box = Sandbox("teams", seed=1)
    ann, *others = [box.join(f"Player {number}") for number in range(6)]
    ann.say("left", team=True)
    box.step()
    gaps = [math.dist((ann.me.x, ann.me.y), (foe.x, foe.y)) for foe in ann.enemies]
    assert len(gaps) == 3 and gaps == sorted(gaps)
    assert all(bool(other.chat) == (other.me.team == ann.me.team) for other in others)


def test_delay_and_loss_are_felt():
    def measure(**link):
        box = Sandbox("classic", seed=1, **link)
        walker, watcher = box.join("Walker"), box.join("Watcher", watch=True)
        for _ in range(300):
            box.step()
        start, (seen,) = box.time, watcher.others
        walker.move_to(15, 15)
        while not seen.walking:
            box.step()
        return box.time - start, walker.link

    assert measure()[0] < 0.04
    lag, link = measure(delay=0.3, loss=0.2)
    assert lag > 0.3 and link.rtt == pytest.approx(0.3, abs=0.02) and link.loss > 0


@LINKS
def test_a_loop_that_updates_the_player_itself_loses_no_events(link):
    box = Sandbox(arena="field", seed=1, score_limit=1, **link)
    hunter, _, knock_outs = box.join("Hunter"), box.join("Prey"), 0
    while not box.finished:
        box.step()
        hunter.update()
        hunter.pause(True)
        knock_outs += sum(isinstance(event, events.KnockOut) for event in hunter.world.events)
        hunt(hunter)
    assert knock_outs == 1


@LINKS
@pytest.mark.usefixtures("errors_expected")
def test_an_error_in_the_rules_does_not_pass_for_a_draw(link):
    box = Sandbox(seed=1, **link)
    box.join()
    box.match.schedule(2000, lambda _: 1 / 0)
    with pytest.raises((ZeroDivisionError, RuntimeError)):
        box.step(3)


def test_a_fighters_velocity_says_where_it_will_be():
    box = Sandbox("classic", "field", seed=1)
    player = box.join()
    me = player.me
    assert (me.vx, me.vy) == (0, 0)
    player.move_to(me.x / 3 + 1, me.y / 3 + 5)
    box.step(0.1)
    expected = me.x + me.vx / 10, me.y + me.vy / 10
    box.step(0.1)
    assert me.vx and me.vy and (me.x, me.y) == pytest.approx(expected)


@pytest.mark.parametrize("part", ["projectiles", "areas", "blows", "events"])
def test_a_script_sees_what_the_window_would_however_late_it_first_looks(part, monkeypatch):
    def look(since):
        box, seen = Sandbox(arena="field", seed=1), []
        player = box.join(character="panda")
        for character in "monk", "dancer", "swordsman", "panda", "master":
            box.add_bot("hard", character)
        for frame in range(360):
            box.step()
            if frame >= since:
                things = getattr(player.world, part)
                seen.append(sorted(type(t).__name__ if part == "events" else f"{t.x} {t.y}" for t in things))
        return seen

    early = look(0)
    first = next(frame for frame in range(150, 360) if early[frame])
    assert look(first)[part == "events" :] == early[first:][part == "events" :]
    monkeypatch.setattr("game.tools.sandbox.DirectWorld", ClientWorld)
    differing = sum(ours != theirs for ours, theirs in zip(early, look(0), strict=True))
    assert differing < 10  # the window foresees a hit on its player by a frame


def test_looking_at_the_world_does_not_change_the_match():
    def tape(looks):
        box = Sandbox(bots=5, bot_level="hard", seed=1, time_limit=12)
        player = box.join()
        while not box.finished:
            _ = looks and player.world.projectiles
            hunt(player)
            box.step()
        return box.match.tape

    assert tape(True) == tape(False)


@LINKS
def test_players_chat_and_leave(link):
    box = Sandbox(bots=1, seed=1, time_limit=5, **link)
    with box.join("Bob") as bob:
        with box.join("Ann") as ann:
            ann.say("hello")
            box.step(2)
        box.step(2)
        assert [(line.name, line.text) for line in bob.chat] == [("Ann", "hello")]
        assert box.players == [bob] and "Ann" not in box.scores
    assert play_out(box).players == []


@LINKS
def test_the_replay_shows_the_same_match(link, tmp_path):
    box = Sandbox(bots=3, bot_level="hard", seed=1, time_limit=20, **link)
    player = box.join("Scout")
    play_out(box, player).save_replay(str(tmp_path / "match.brawl"))
    playback, knock_outs = Playback(load(tmp_path / "match.brawl")), 0
    assert player.me.id in playback.world.fighters  # or the window would turn to someone else
    while not playback.finished:
        playback.update(0.1)
        knock_outs += sum(isinstance(event, events.KnockOut) for event in playback.world.events)
    assert playback.replay.header.subject == player.me.id and not playback.replay.fault
    assert playback.world.phase == "results"
    for id, truth in box.match.world.fighters.items():
        shown = playback.world.sim.fighters[id]
        assert (shown.hp, shown.kills, shown.position(math.inf)) == (
            truth.hp,
            truth.kills,
            truth.position(math.inf),
        )
    assert knock_outs == sum(fighter.deaths for fighter in box.match.world.fighters.values()) > 0


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (lambda: Sandbox("deathmach"), "did you mean 'deathmatch'"),
        (lambda: Sandbox(arena="tempel"), "did you mean 'temple'"),
        (lambda: Sandbox(bots=-1), "bots must be from 0 to 256"),
        (lambda: Sandbox(bots="5"), "bots must be a whole number"),
        (lambda: Sandbox(bot_level="hrad"), "did you mean 'hard'"),
        (lambda: Sandbox(seed=1.5), "seed must be a whole number"),
        (lambda: Sandbox(delay=150), "delay must be from 0 to 2 seconds"),
        (lambda: Sandbox(loss=10), "loss must be from 0 to 0.5"),
        (lambda: Sandbox(time_limit=0), "time_limit must be from 1"),
        (lambda: Sandbox().join("Scout", character="pnda"), "did you mean 'panda'"),
        (lambda: Sandbox().join("\u200b"), "no visible characters"),
        (lambda: Sandbox().step(-1), "a step must be from 0"),
        (lambda: Sandbox().step(math.nan), "a step must be from 0"),
        (lambda: Sandbox().save_replay("nothing.brawl"), "nothing has happened"),
    ],
)
def test_a_wrong_argument_is_named(mistake, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        mistake()


@pytest.mark.parametrize("mode", ["deathmatch", "sumo", "classic"])
def test_fighters_that_only_walk_on_are_shown_as_if_they_were_animated_in_full(mode, monkeypatch):
    def look():
        box, seen = Sandbox(mode, bots=4, bot_level="easy", seed=1), []
        player = box.join()
        for _ in range(600):
            box.step()
            seen += [(f.x, f.y, f.facing, f.walking, f.action, f.guard_stamina) for f in player.others]
        return seen

    seen = look()
    monkeypatch.setattr("game.client.drawn.DrawnFighter.steady_until", lambda *_: 0)
    assert look() == seen
