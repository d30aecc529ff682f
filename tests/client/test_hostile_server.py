"""The client is as wary of a server as a server is of it."""

import itertools
import math
import random
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from game.client.native import ASKING_TIME, MOST_REDIRECTS, NativeConnection
from game.client.netcode import work_budget
from game.client.player import JOIN_TIME, Player
from game.common.text import clean
from game.messages import (
    WIRE,
    FromServer,
    Join,
    Joined,
    Keyframe,
    Login,
    Redirect,
    Siblings,
    Snapshot,
    Timing,
)
from game.sim.catalogue import load_arena, load_rules
from game.sim.combat.characters import Slot
from game.sim.combat.hazards import MOST_HAZARDS
from game.sim.facts import Entered, Fact, Hurt, MatchStarted, Spawned, Used
from net import Handler, KnownHosts, Reason
from tests.support.hostile import combat_fact, extreme_rules, values_of
from tests.support.network import Network, identity

FINGERPRINT = identity("server").fingerprint
RULES = load_rules("deathmatch")
STAGE = MatchStarted(0, RULES.text, load_arena("lake").text, RULES.built_in_text)
CAST = tuple(fact for id in (1, 2, 3) for fact in (Entered(0, id, "Ann", 0, 0, False), Spawned(0, id, 0, 0)))


class Mock(Handler):
    """Answers each Join with the next list of messages in its script."""

    def __init__(self, *script, address="server", **options):
        self.script = list(script)
        self.heard = []
        self.network = Network()
        self.network.serve(WIRE, self)
        self.network.dead.add("dead:1")
        host = self.network.client(WIRE, udp=False, **options)  # a script's keyframe is sent only once
        self.player = Player(NativeConnection(host.net, address, "secret"))
        self.network.tickers.append(self.player.update)
        self.player.join("Ann", "main")
        self.network.run(0.3)

    def received(self, peer, message):
        self.peer = peer
        self.heard.append(message)
        if isinstance(message, Join):
            for answer in self.script.pop(0):
                peer.send(answer)


def seat(*facts):
    return [Timing(1000, False), Joined("main", 1, 400), Keyframe(0, 0, 1, facts or (STAGE, *CAST))]


def moves_of(player):
    return player.move_to, player.attack, player.dash, player.skill, player.special, player.guard


def assert_drawable(world):
    drawn = world.hazards
    for hazard in (*drawn.aimed, *drawn.projectiles, *drawn.areas, *drawn.blows, *drawn.fading):
        assert math.isfinite(hazard.x + hazard.y + hazard.angle + hazard.progress + hazard.fade)
    assert all(
        math.isfinite(f.x + f.y + f.facing + f.charge + f.guard_stamina) for f in world.fighters.values()
    )


@settings(max_examples=50)
@example([Timing(-1e12, False)])
@given(st.lists(st.lists(values_of(Fact), max_size=8) | values_of(FromServer), max_size=6))
def test_no_well_typed_message_crashes_a_client(script):
    mock = Mock(seat())
    player = mock.player
    for step in script:
        news = isinstance(step, list)
        mock.peer.send(Snapshot(player.connection._snapshots.next_fact, tuple(step)) if news else step)
        for act in (*moves_of(player), lambda *_: player.respawn()):
            mock.network.run(0.01)
            act(3, -2)
        assert_drawable(player.world)
    shown = [player.connection.server_name, player.connection.room, str(player.failure or "")]
    shown += [fighter.name for fighter in player.world.fighters.values()]
    shown += [text for line in player.connection.lines for text in (line.name, line.text)]
    shown += [text for room in player.rooms or () for text in (room.name, room.mode, room.arena)]
    assert shown == [clean(text, 1000) for text in shown]


@pytest.mark.parametrize("seed", range(12))
def test_no_combat_facts_about_extreme_characters_crash_a_client(seed):
    dice = random.Random(seed)
    mock = Mock(seat(MatchStarted(0, extreme_rules(dice), STAGE.arena, STAGE.characters), *CAST))
    player = mock.player
    for _ in range(60):
        news = tuple(combat_fact(dice, player.world) for _ in range(dice.randrange(6)))
        mock.peer.send(Snapshot(player.connection._snapshots.next_fact, news))
        dice.choice(moves_of(player))(dice.uniform(-2, 2), dice.choice((0, 1)))
        mock.network.run(0.03)
        assert_drawable(player.world)
    assert not player.failure and player.world.prediction.pending.given


def test_a_flood_of_hazards_and_hits_costs_bounded_work(monkeypatch):
    mock, replays = Mock(seat()), []
    world, at = mock.player.world, int(mock.player.world.own_time)
    monkeypatch.setattr(world.prediction, "reconcile", lambda *arguments: replays.append(arguments))
    thrown = [Used(at, 2, Slot.ATTACK, 0, 0, 0, 0)] * (MOST_HAZARDS + 100)
    world.feed([*thrown, *[Hurt(at, 1, 2, 50)] * 1000])
    world.budget = work_budget.WorkBudget()
    world.advance(at, at + 300)
    assert len(world.latest.hazards) == MOST_HAZARDS and len(replays) == 1
    assert len(world.hazards.hits.shoves_in_force(world.latest, world.my_id, at, math.inf)) < 100


@pytest.mark.parametrize(
    "stage",
    [
        MatchStarted(0, STAGE.rules, STAGE.arena, ""),
        MatchStarted(0, STAGE.rules, STAGE.arena, "character = {}"),
        MatchStarted(0, STAGE.rules, STAGE.arena, "character.a.attack.parts = []"),
        MatchStarted(0, STAGE.rules, STAGE.arena, 'character.a.attack.parts = [{kind="projectile",speed=0}]'),
        MatchStarted(0, STAGE.rules, STAGE.arena, 'character.a.attack.parts = [{kind="area",interval=0}]'),
        MatchStarted(0, "walk_speed = nan", STAGE.arena),
        MatchStarted(0, "a = " + "[" * 9000, STAGE.arena),
        MatchStarted(0, '"\\u001b[2J" = 1', STAGE.arena),
        MatchStarted(0, STAGE.rules, "S" * 9000),
        MatchStarted(0, STAGE.rules, ""),
    ],
)
@pytest.mark.parametrize("later", [False, True])
def test_an_unplayable_match_ends_in_one_plain_sentence(stage, later):
    player = Mock([*seat(), Snapshot(1, (stage,))] if later else seat(stage)).player
    assert player.failure.reason is Reason.PROTOCOL and str(player.failure).isprintable()


def test_a_second_seat_is_refused():
    player = Mock([*seat(), Joined("main", 0, 0)]).player
    player.move_to(1, 1)
    assert player.failure.reason is Reason.PROTOCOL and player.me.id == 1


def test_a_server_that_gives_no_seat_is_given_up():
    mock = Mock([])
    mock.network.run(JOIN_TIME)
    assert mock.player.failure.reason is Reason.TIMED_OUT


def test_a_redirect_is_followed_with_the_password_and_the_request():
    mock = Mock([Redirect("other:1", FINGERPRINT)], seat())
    assert mock.player.in_match and not mock.player.failure
    assert mock.player.connection.address == "other:1"
    assert mock.heard[:2] == mock.heard[2:4]


def test_a_player_who_is_sent_to_a_dead_server_asks_the_first_again():
    mock = Mock(*[[Redirect("dead:1", FINGERPRINT)]] * (MOST_REDIRECTS + 1), seat())
    mock.network.tickers.append(lambda: mock.player.say("hi"))
    mock.network.run_until(lambda: mock.player.in_match or mock.player.failure)
    kinds = [type(message) for message in mock.heard]
    assert all(after is Join for kind, after in itertools.pairwise(kinds) if kind is Login)
    assert not mock.player.failure and mock.player.connection.address == "server"


def test_a_server_that_stays_dead_is_named_in_the_end():
    mock = Mock(*[[Redirect("dead:1", FINGERPRINT)]] * 20)
    waited = mock.network.run_until(lambda: mock.player.failure)
    assert ASKING_TIME - 1 < waited < ASKING_TIME + 2
    assert str(mock.player.failure).startswith("server sent you on to dead:1, which does not answer")


def test_redirects_end():
    mock = Mock(*[[Redirect("other:1", FINGERPRINT)]] * 9)
    assert mock.player.failure.reason is Reason.PROTOCOL and len(mock.script) == 8 - MOST_REDIRECTS


@pytest.mark.parametrize(
    "script", [[Redirect("a b\n", FINGERPRINT)], [*seat(), Redirect("x:1", FINGERPRINT)]]
)
def test_a_redirect_that_is_wrong_or_unasked_for_is_not_followed(script):
    player = Mock(script).player
    assert player.failure.reason is Reason.PROTOCOL and player.connection.address == "server"


def test_the_password_does_not_go_to_a_server_with_another_fingerprint():
    mock = Mock([Redirect("other:1", "0" * 64)])
    assert mock.player.failure.reason is Reason.FINGERPRINT_CHANGED and len(mock.heard) == 2


def test_a_redirect_with_an_outdated_fingerprint_reaches_a_remembered_server(tmp_path):
    known = KnownHosts(tmp_path / "known.txt")
    known.remember("other:1", FINGERPRINT)
    player = Mock([Redirect("other:1", "0" * 64)], seat(), known_hosts=known).player
    assert not player.failure and player.connection.address == "other:1"


def test_a_redirect_never_replaces_a_remembered_fingerprint(tmp_path):
    known = KnownHosts(tmp_path / "known.txt")
    known.remember("other:1", "1" * 64)
    mock = Mock([Redirect("other:1", FINGERPRINT)], known_hosts=known)
    assert mock.player.failure.reason is Reason.FINGERPRINT_CHANGED
    assert known.get("other:1") == "1" * 64 and len(mock.heard) == 2


@pytest.mark.parametrize(
    "loopback", ["127.0.0.1", "localhost", "[::1]", "0.0.0.0", "127.1", "[::ffff:127.0.0.1]"]
)
def test_a_servers_loopback_is_not_the_players(loopback):
    mock = Mock([Redirect(f"{loopback}:9", FINGERPRINT)], seat(), address="far.example")
    assert mock.player.connection.address == "far.example:9"


@pytest.mark.parametrize(("reason", "offer"), [(Reason.SHUTDOWN, "other:1"), (Reason.BANNED, None)])
def test_another_server_is_offered_only_when_this_one_is_gone(reason, offer):
    mock = Mock([*seat(), Siblings((Redirect("other:1", FINGERPRINT),))])
    assert mock.player.alternative is None
    mock.peer.close(reason)
    mock.network.run(0.1)
    assert mock.player.alternative == offer


@pytest.fixture
def slow_machine(monkeypatch):
    """Each look at the thread's clock finds that a millisecond has gone."""
    looks = itertools.count()
    monkeypatch.setattr(work_budget, "time", SimpleNamespace(thread_time=lambda: next(looks) / 1000))


def flood(mock, count):
    at = int(mock.player.world.time)
    facts = tuple(Hurt(at, 2, 3, 1 + number % 90) for number in range(count))
    mock.peer.send(Snapshot(mock.player.connection._snapshots.next_fact, facts))
    return facts


def test_facts_that_are_too_much_for_one_update_wait_for_the_next(slow_machine):
    mock, updates = Mock(seat()), []
    world = mock.player.world
    mock.network.tickers.append(lambda: updates.append(world.applied))
    facts = flood(mock, 1000)
    mock.network.run(0.3)
    assert max(map(len, updates)) < 200 and tuple(itertools.chain(*updates)) == facts
    assert world.sim.fighters[2].hp == world.latest.fighters[2].hp == facts[-1].hp
    assert not mock.player.failure


def test_a_server_that_never_lets_the_client_catch_up_is_left(slow_machine):
    mock = Mock(seat())
    for _ in range(3):
        flood(mock, 8000)
        mock.network.run(0.2)
    assert "more than this machine can show" in str(mock.player.failure)
