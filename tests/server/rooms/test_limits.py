"""Past a limit one client is refused, and nobody else notices."""

import pytest

from game.messages import WIRE, Join, ListRooms, Login, Rooms, Say
from game.server import game_server
from game.server.access import admission
from game.server.operations.config import Config, PermanentRoom
from game.server.rooms.room import Room
from net import Closed, Failure, Reason, State
from net.security.rate_limits import MOST_REMEMBERED, TokenBuckets
from tests.support.table import Table


def refusal(table, *arguments, **options):
    with pytest.raises(Failure) as caught:
        table.join(*arguments, **options)
    return caught.value


def bare_client(table, *messages):
    """It has `heard`: room lists, and how it ended."""
    host = table.network.client(WIRE)
    host.heard = []
    for kind in (Rooms, Closed):
        host.net.add_listener(kind, host.heard.append)
    table.each_frame.append(host.net.update)
    host.net.connect("server")
    for message in messages:
        host.net.send(message)
    return host


def listed(table, player):
    player.connection.rooms = None
    player.list_rooms()
    table.run_until(lambda: player.rooms is not None)
    return {room.name: room for room in player.rooms}


def test_a_room_takes_only_so_many_watchers():
    table = Table(max_watchers=2)
    first = table.join("A", watch=True)
    table.join("B", watch=True)
    assert "no more watchers" in str(refusal(table, "C", watch=True))
    table.join("Player")
    first.close()
    assert table.join("C", watch=True).in_match


def test_rooms_are_limited_and_an_empty_one_is_freed():
    table = Table(max_rooms=1)
    ann = table.join("Ann", room="one")
    assert refusal(table, "Bo", room="two").reason is Reason.FULL
    ann.close()
    table.run(0.1)
    assert not table.game.rooms and not table.game.admission.clients
    assert table.join("Bo", room="two").in_match


def test_a_refused_join_leaves_no_room_behind():
    table = Table(max_watchers=0)
    assert refusal(table, "Ann", watch=True).reason is Reason.FULL
    assert not table.game.rooms


def test_an_address_cannot_keep_the_server_busy_opening_rooms():
    table = Table(max_per_address=3)
    for number in range(3):
        table.join("Ann", room=f"room {number}").close()
    assert refusal(table, "Ann", room="more").reason is Reason.TOO_FAST
    table.join("Bo", room="more", ip="10.0.0.2")
    assert table.join("Ann", room="more").in_match


def test_a_permanent_room_is_always_listed_and_has_its_own_rules():
    dojo = PermanentRoom("Dojo", modes=("teams",), arenas=("lake",), size=3, bots=2)
    table = Table(rooms=(dojo,), max_rooms=0)
    idle = bare_client(table, Login(""), ListRooms())
    table.run(0.2)
    assert [(r.name, r.mode, r.players, r.size) for r in idle.heard[0].rooms] == [("Dojo", "teams", 0, 3)]
    assert not table.game.rooms
    assert refusal(table, "Ann", room="mine").reason is Reason.FULL
    ann = table.join("Ann", room="")
    assert (ann.connection.room, ann.world.arena.theme, len(ann.others)) == ("Dojo", "lake", 2)
    table.join("Bo", room="DOJO")
    table.join("Cy", room="dojo")
    assert "is full" in str(refusal(table, "Di", room="Dojo"))


def test_the_list_keeps_to_its_size_with_the_fullest_first(monkeypatch):
    monkeypatch.setattr(game_server, "MOST_LISTED", 2)
    table = Table()
    *_, last = [table.join("Ann", room=room) for room in "abcc"]
    assert list(listed(table, last)) == ["c", "a"]


def test_a_flood_of_requests_for_the_list_gets_few_answers_and_the_last_is_fresh():
    table = Table()
    asker = bare_client(table, Login(""), *[ListRooms()] * 500)
    table.run(1)
    assert len(asker.heard) == 2
    table.join("Ann")
    asker.net.send(ListRooms())
    table.run(0.05)
    assert [room.name for room in asker.heard[-1].rooms] == ["main"]


def test_a_client_without_a_seat_is_let_go_in_time(monkeypatch):
    monkeypatch.setattr(admission, "LOGIN_TIME", 1)
    monkeypatch.setattr(admission, "SEATLESS_TIME", 3)
    table = Table()
    stranger, browser, player = bare_client(table), bare_client(table, Login("")), table.join("Ann")
    table.run(2)
    assert stranger.heard[0].failure.reason is Reason.TIMED_OUT and not browser.heard
    table.run(2)
    assert "joined no room" in str(browser.heard[0].failure)
    assert player.link.state is State.CONNECTED


@pytest.mark.parametrize(
    "messages",
    [
        [ListRooms()],
        [Join("main", "Ann", 0, 0, False)],
        [Login("open"), Login("open")],
        [Login("open"), Say("hi", False)],
        [Login("open"), Join("a", "Ann", 0, 0, False), Join("b", "Ann", 0, 0, False)],
        [Login("open"), Rooms("mine", ())],
    ],
)
def test_a_message_out_of_turn_gets_nothing(messages):
    table = Table(password="open")
    client = bare_client(table, *messages)
    table.run(0.3)
    assert [event.failure.reason for event in client.heard] == [Reason.PROTOCOL]
    assert not table.game.rooms


def test_guessing_the_password_locks_out_only_that_address_and_only_for_a_while():
    table = Table(password="芝麻开门")
    for _ in range(admission.PASSWORD_TRIES + 1):
        assert "needs a password" in str(refusal(table, "Ann"))
        table.join("Ann", password="芝麻开门").close()
    for _ in range(admission.PASSWORD_TRIES):
        assert refusal(table, "Eve", password="guess").reason is Reason.PASSWORD
    assert refusal(table, "Eve", password="芝麻开门").reason is Reason.TOO_FAST
    table.join("Bo", password="芝麻开门", ip="10.0.0.2")
    table.network.now += admission.PASSWORD_PAUSE
    assert table.join("Eve", password="芝麻开门").in_match


def test_a_crowd_of_addresses_takes_bounded_memory_and_frees_no_active_guesser():
    tries = TokenBuckets(0, 1)
    assert tries.of("guesser", 0).take(0)
    for number in range(2 * MOST_REMEMBERED):
        assert tries.of(str(number), 0).take(0)
        assert number % 1000 or not tries.of("guesser", 0).take(0)
    assert len(tries._known) == MOST_REMEMBERED


def test_an_address_is_remembered_only_until_its_token_bucket_is_full():
    tries = TokenBuckets(1, 2)
    assert tries.of("guesser", 0).take(0, 2) and tries.of("other", 0).take(0)
    tries.of("newcomer", 1.9).take(1.9)
    assert not tries.of("guesser", 1.9).take(1.9, 2)
    for second in range(10, 1000):
        tries.of(str(second), second).take(second)
    assert list(tries._known) == ["999"]


def test_raising_the_limit_for_an_address_raises_those_above_it():
    limits = Config(max_per_address=9000).limits
    assert limits.sessions >= 9000 and limits.handshakes > 9008
    assert Config(max_clients=2).limits.sessions == 2


def test_one_address_cannot_use_up_the_handshakes():
    table = Table()
    server, now = table.server, table.network.now
    patient = server.connection_made("10.0.0.2", now)
    assert sum(not server.connection_made("10.0.0.3", now).dead for _ in range(1000)) == 40
    taken = 0
    for _ in range(1000):
        taken += not (connection := server.connection_made("10.0.0.4", now)).dead
        server.connection_lost(connection)
    assert taken == 128 and not patient.dead
    assert table.join("Ann").in_match


def test_fast_chat_is_held_back_and_a_flood_is_dropped():
    table = Table()
    ann, bo = table.join("Ann"), table.join("Bo")
    for number in range(20):
        ann.say(str(number))
    table.run(0.2)
    assert [line.text for line in bo.chat] == list("01234567")
    assert "too fast" in ann.connection.lines[-1].text and not ann.failure
    for _ in range(admission.REQUEST_BURST):
        ann.say("spam")
    table.run(0.2)
    assert ann.failure.reason is Reason.TOO_FAST and len(bo.chat) == 8


@pytest.mark.parametrize("method", ["tick", "take_orders", "seat", "unseat", "say", "step_away", "come_back"])
@pytest.mark.usefixtures("errors_expected")
def test_an_exception_ends_at_most_its_room(method, monkeypatch, caplog):
    table = Table()
    mover, bystander, outsider = (table.join("Ann", room=room) for room in ("bad", "bad", "good"))
    owner = game_server if method == "say" else Room
    working = getattr(owner, method)

    def broken(room_or_seat, *arguments):
        room = getattr(room_or_seat, "room", room_or_seat)
        return 1 / 0 if room.name == "bad" else working(room_or_seat, *arguments)

    monkeypatch.setattr(owner, method, broken)
    mover.move_to(1, 1)
    mover.say("hi")
    if method == "seat":
        assert "ran into an error" in str(refusal(table, "Bo", room="bad"))
    elif method == "unseat":
        mover.close()
    elif method in ("step_away", "come_back"):
        mover.host.weather.dark = True
        table.run(5.5)
        mover.host.weather.dark = False
    table.run_until(lambda: bystander.failure)
    assert "ran into an error" in str(bystander.failure)
    assert [room.name for room in table.game.rooms.values()] == ["good"]
    assert [record.exc_info[0] for record in caplog.records if record.exc_info] == [ZeroDivisionError]
    monkeypatch.undo()
    outsider.move_to(0, 0)
    table.run_until(lambda: table.world.fighters[outsider.me.id].position(table.room.match.now) == (0, 0))
    assert table.join("Bo", room="bad").in_match


def test_a_room_that_fails_also_fails_the_test_in_which_it_does(swallowed_errors):
    table = Table()
    table.join("Ann")
    table.room.match.schedule(table.room.match.now + 100, lambda _: 1 / 0)
    table.run(0.3)
    with pytest.raises(pytest.fail.Exception, match="ZeroDivisionError"):
        swallowed_errors.check()


@pytest.mark.usefixtures("errors_expected")
def test_a_room_that_cannot_be_made_harms_no_other(monkeypatch):
    table = Table()
    ann = table.join("Ann")
    monkeypatch.setattr(Room, "_fill_with_bots", lambda *_, **__: 1 / 0)
    assert "ran into an error" in str(refusal(table, "Bo", room="new"))
    assert len(table.game.rooms) == 1 and not ann.failure
