import select
import socket
import threading
from dataclasses import replace

import pygame
import pytest

from game import connect, messages
from game.client import discovery
from game.client.player import known_hosts
from game.view.scenes.client import ClientScene
from game.view.scenes.destination import Destination, OwnServer
from game.view.scenes.hosting import QuitOnGuests
from game.view.scenes.invitation import Invitation
from game.view.scenes.join import Join
from game.view.scenes.match import MatchScene
from game.view.scenes.outcomes import AskPassword, Outcome
from game.view.scenes.rooms import Rooms
from game.view.settings import SettingsFile
from game.view.text.sentences import REJOINED
from net import Failure, Handler, Reason
from tests.support.book import StandIn, listening
from tests.support.live import brawl_server, net_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = str(tmp_path_factory.mktemp("server"))
    with brawl_server("--name=<b>Dojo", "--room-size=2", env={"BRAWL_HOME": home}) as server:
        yield server


def pick(window, name, index=0):
    window.click(window.control(name).row_rect(index).center)


def test_a_nearby_server_appears_and_is_remembered(open_window, server, monkeypatch):
    monkeypatch.setenv("BRAWL_DISCOVERY", server.address)
    window = open_window(name="")
    window.press("Join")
    ((name, address, *_rest),) = window.until(lambda: window.control("Servers").rows).values()
    assert (name, address) == ("<b>Dojo", server.address)
    window.key(pygame.K_RETURN)
    window.type("李小龙")
    window.key(pygame.K_RETURN)
    window.reach(Rooms)
    window.key(pygame.K_RETURN)
    assert window.reach(MatchScene).player.me.name == "李小龙"

    window.key(pygame.K_ESCAPE)
    window.press("Leave match")
    assert isinstance(window.top, Join)
    assert SettingsFile().settings.recent == [(server.address, "brawl")]


def test_the_search_runs_only_while_join_is_open(window):
    def searching():
        return any(thread.name == "discovery" for thread in threading.enumerate())

    window.until(lambda: not searching())
    window.press("Join")
    assert searching()
    window.press("Back")
    window.until(lambda: not searching())


def test_a_new_room_takes_any_name_as_plain_text(window, server):
    window.connect(server.address)
    window.reach(Rooms)
    window.press("New room")
    window.type("<img src=x>\0\u200b")
    window.press("Continue")
    assert window.reach(MatchScene).player.connection.room == "<img src=x>"
    window.key(pygame.K_ESCAPE)
    window.press("Change room")
    window.reach(Rooms)


def test_a_full_room_can_be_watched_instead(window, server):
    with connect(server.address, "A", "full") as a, connect(server.address, "B", "full") as b:
        window.company = [a, b]
        window.connect(server.address)
        window.reach(Rooms)
        pick(window, "Rooms")
        pick(window, "Rooms")
        assert window.reach(Outcome).failure.reason is Reason.FULL
        window.press("Rooms")
        window.reach(Rooms)
        window.press("Watch")
        assert window.reach(MatchScene).player.me is None


def test_a_changed_fingerprint_is_accepted_only_on_purpose(window, server):
    known_hosts().remember(server.address, "0" * 64)
    window.connect(server.address)
    window.reach(Outcome)
    window.key(pygame.K_RETURN)  # the default is to go back
    assert isinstance(window.top, Join)
    window.press("Connect")
    offered = window.reach(Outcome).failure.offered
    window.press("Review")
    assert offered in window.words.replace(" ", "")
    assert known_hosts().get(server.address) == "0" * 64
    window.press("Trust the new one")
    window.reach(Rooms)
    assert known_hosts().get(server.address) == offered


def test_a_failure_after_a_redirect_names_the_server_that_failed(window, monkeypatch):
    monkeypatch.setattr("game.client.native.ASKING_TIME", 0)

    class Usher(Handler):
        def received(self, peer, message):
            if isinstance(message, messages.ListRooms):
                peer.send(messages.Rooms("Usher", ()))
            elif isinstance(message, messages.Join):
                peer.send(messages.Redirect(dead, "0" * 64))

    with socket.socket() as unheard, net_server(messages.WIRE, Usher()) as usher:
        unheard.bind(("127.0.0.1", 0))
        dead = f"127.0.0.1:{unheard.getsockname()[1]}"
        window.connect(str(usher.address))
        window.reach(Rooms)
        window.press("Quick join")
        window.reach(Outcome)
    assert f"sent you on to {dead}" in window.words


def test_a_wrong_password_is_asked_again_and_a_lost_server_is_told(window, home):
    with brawl_server(env={"BRAWL_PASSWORD": "芝麻 열려라  open ł"}) as server:
        window.connect(server.address)
        for heading, password in [("Password needed", "guess"), ("Wrong password", "芝麻 열려라  open ł")]:
            assert window.reach(AskPassword).heading == heading
            window.type(password)
            window.key(pygame.K_RETURN)
        window.reach(Rooms)
        window.press("Quick join")
        window.reach(MatchScene)
    assert window.reach(Outcome).heading == "The server is gone"
    assert "open" not in (home / "settings.json").read_text()
    window.press("Try again")
    assert window.reach(Outcome).heading == "Connection refused"
    window.press("Back")
    assert isinstance(window.top, Join)


def test_the_books_server_is_joined_by_choice_and_asks_for_no_name(open_window):
    window, server = open_window(name=""), StandIn()
    with listening(server):
        window.press("Join")
        window.choose("Protocol", "book")
        assert "No chat" in window.words
        window.fill("Address", server.address)
        window.press("Connect")
        assert window.reach(MatchScene).player.me.alive
        window.key(pygame.K_ESCAPE)
        window.press("Leave match")
        window.until(lambda: not server.sockets)
    assert SettingsFile().settings.recent == [(server.address, "book")]


def test_a_long_list_scrolls_with_the_selection(window):
    for port in range(1, 9):
        window.app.settings.remember_server(f"127.0.0.1:{port}", "brawl")
    window.press("Join")
    servers = window.control("Servers")
    last = len(servers.rows) - 1
    assert not servers.rect.contains(servers.row_rect(last))
    window.key(*[pygame.K_DOWN] * last)
    assert servers.selected == ("127.0.0.1:1", "brawl") and servers.rect.contains(servers.row_rect(last))
    window.post(pygame.MOUSEWHEEL, x=0, y=9)
    window.update()
    assert servers.rect.contains(servers.row_rect(0))


def test_a_bad_address_is_explained_in_place(window):
    window.connect("what is this?")
    assert isinstance(window.top, Join)
    assert any("HOST:PORT" in notice for notice in window.app.notices.showing)


@pytest.mark.parametrize("typed", [False, True])
def test_host_passes_over_another_programs_port_and_never_calls_it(window, monkeypatch, typed):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(discovery, "PORTS", (port,))
        window.press("Host")
        if typed:
            window.fill("Port", str(port))
        window.press("Start")
        window.reach_match().hosting.invite()
        window.reach(Invitation)
        assert select.select([busy], [], [], 0)[0] == []
    (address,) = [word for word in window.words.split() if word.startswith("127.0.0.1:")]
    assert address != f"127.0.0.1:{port}"
    assert any(f"Port {port} cannot be used" in notice for notice in window.app.notices.showing) == typed
    connect(address, "Guest", "").close()


def test_copying_the_invite_says_whether_it_worked(window, monkeypatch):
    def held_by_another_program(text):
        raise pygame.error("Couldn't open clipboard")

    monkeypatch.setattr(discovery, "PORTS", ())
    window.press("Host", "Start")
    window.reach_match().hosting.invite()
    window.reach(Invitation)
    copied = []
    for put_text, notice in [(held_by_another_program, "could not be copied"), (copied.append, "is copied")]:
        monkeypatch.setattr(pygame.scrap, "put_text", put_text)
        window.press("Copy")
        assert notice in list(window.app.notices.showing)[-1]
    assert len(copied) == 1 and copied[0] in window.words.split() and copied[0].startswith("brawl://")


def test_host_prefers_the_ports_that_join_searches():
    assert OwnServer((), hosted=True).ports == (*discovery.PORTS, 0)
    assert OwnServer((), hosted=True, port=8889).ports[:3] == (8889, 8888, 8890)
    assert OwnServer(()).ports == (0,)
    assert max(discovery.PORTS) - min(discovery.PORTS) > 1000  # further than Windows' reserved blocks reach


@pytest.mark.parametrize(("ahead", "advice"), [(1, "Update your game"), (-1, "Ask its host to update")])
def test_the_version_dialog_says_who_must_update(window, ahead, advice):
    with net_server(replace(messages.WIRE, version=messages.VERSION + ahead), Handler()) as other:
        window.connect(str(other.address))
        window.reach(Outcome)
    assert advice in window.words


def test_a_seat_taken_by_ones_other_window_is_not_blamed_on_the_host(window):
    window.app.push(Outcome(window.app, Failure(Reason.KICKED, REJOINED), Destination("dojo"), None, None))
    window.update()
    assert REJOINED in window.words and "removed" not in window.words


def test_a_refusal_is_in_chinese_with_its_details(open_window, server):
    with connect(server.address, "A", "Den") as a, connect(server.address, "B", "Den") as b:
        window = open_window(language="zh")
        window.company = [a, b]
        window.app.push(ClientScene(window.app, Destination(server.address, room="Den")))
        window.reach(Outcome)
    assert "房间 Den 已满" in window.words


def test_a_host_is_shown_its_address_and_warned_before_quitting_on_guests(window, monkeypatch):
    monkeypatch.setattr(discovery, "PORTS", ())
    window.press("Host")
    window.fill("Port", "")
    window.fill("Password", "sesame")
    window.press("Start")
    window.reach_match().hosting.invite()
    window.reach(Invitation)
    (address,) = [word for word in window.words.split() if word.startswith("127.0.0.1:")]
    with pytest.raises(ConnectionError, match="password"):
        connect(address, "Stranger")
    with connect(address, "Guest", "", password="sesame") as guest:
        window.company = [guest]
        window.press("Back")
        window.until(lambda: window.top.hosting.guests)
        window.post(pygame.QUIT)
        window.reach(QuitOnGuests)
        window.key(pygame.K_RETURN)
        assert window.app.running and isinstance(window.top, MatchScene)
        window.post(pygame.QUIT)
        window.reach(QuitOnGuests)
        window.press("End the game")
        assert not window.app.running
