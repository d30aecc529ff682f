"""The ways into a party, through the real window."""

import os
import subprocess
import sys
from unittest.mock import Mock

import pygame
import pytest

from game import connect
from game.cli import main
from game.client import discovery, last_party
from game.client.invite import find_invite
from game.client.port_mapping import MappingState
from game.client.port_mapping import Outcome as Mapped
from game.common.choices import LANGUAGES
from game.sim.facts import Phase
from game.view.app import Scene
from game.view.scenes.client import ClientScene
from game.view.scenes.help import Briefing
from game.view.scenes.hosting import QuitOnGuests
from game.view.scenes.invitation import Invitation
from game.view.scenes.join import Join
from game.view.scenes.match import MatchScene
from game.view.scenes.outcomes import AskPassword, Outcome
from game.view.scenes.rooms import Rooms
from game.view.scenes.title import Title
from net import Address, Failure, Reason
from tests.support.live import brawl, brawl_server, wait_for
from tests.support.window import Window


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    env = {"BRAWL_HOME": str(tmp_path_factory.mktemp("server")), "BRAWL_PASSWORD": "sesame"}
    with brawl_server("--room-size=3", "--max-per-address=64", env=env) as server:
        yield server


@pytest.fixture
def owner(server):
    with connect(server.address, "Ann", password="sesame", private=True) as owner:
        yield owner


@pytest.fixture
def clipboard(monkeypatch):
    texts = [""]
    monkeypatch.setattr(pygame.scrap, "put_text", texts.append)
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: texts[-1])
    return texts


@pytest.fixture
def routers(monkeypatch):
    """Each port mapping that the window has asked for."""
    asked = []

    class Mapping:
        def __init__(self, port):
            self.port, self.state, self.closed = port, MappingState(Mapped.WORKING, None), False
            asked.append(self)

        def close(self):
            self.closed = True

    monkeypatch.setattr("game.client.host_addresses.PortMapping", Mapping)
    monkeypatch.setattr("game.client.host_addresses.own_addresses", lambda: ["127.0.0.1", "2606:4700::7"])
    return asked


@pytest.fixture(autouse=True)
def any_port(monkeypatch):
    monkeypatch.setattr(discovery, "PORTS", ())


def host(window):
    window.press("Host", "Start")
    return window.reach_match()


def code_of(invite):
    return invite.rpartition("/")[2]


def open_private_room(window, server):
    window.connect(server.address)
    window.reach(AskPassword)
    window.type("sesame")
    window.press("Continue")
    window.reach(Rooms)
    window.press("Private room")
    return window.reach_match()


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_router_is_asked_only_on_request_and_each_outcome_is_told(
    open_window, routers, clipboard, language
):
    window = open_window((800, 600), language)
    hosting = host(window).hosting
    hosting.invite()
    window.reach(Invitation)
    window.press("Copy")
    assert not routers and [address.host for address in find_invite(clipboard[-1]).addresses] == ["127.0.0.1"]
    window.press("Invite over the internet")
    said = set()
    for outcome in Mapped:
        outside = Address("203.0.113.9", 4000) if outcome is Mapped.MAPPED else None
        routers[0].state = MappingState(outcome, outside)
        window.update()
        window.press("Copy")
        hosts = {address.host for address in find_invite(clipboard[-1]).addresses}
        assert hosts == {"127.0.0.1", "2606:4700::7"} | ({outside.host} if outside else set())
        assert window.layout_faults() == []
        said.add(window.words)
    assert len(said) == len(Mapped)

    routers[0].state = MappingState(Mapped.REFUSED, None)
    window.update()
    window.press("Try again")
    assert [router.closed for router in routers] == [True, False]
    routers[1].state = MappingState(Mapped.CARRIER_NAT, None)
    window.update()
    window.press("Private room")
    assert isinstance(window.top, Join) and window.top.private and routers[1].closed
    assert window.layout_faults() == []


def test_renewing_shuts_out_the_old_invite_and_the_panel_stops_a_match(window, clipboard):
    match = host(window)
    match.hosting.copy_invite()
    old = clipboard[-1]
    with connect(old, "Bob") as guest:
        window.company = [guest]
        match.player.party.start()
        window.until(lambda: match.hosting.in_match and not guest.connection.paused)
        match.hosting.invite()
        window.until(lambda: guest.connection.paused)
        window.press("Renew")
        window.until(lambda: "Copy it again" in window.words)
        with pytest.raises(ConnectionError, match="no longer works"):
            connect(old, "Cy")
        window.press("Copy")
        window.key(pygame.K_ESCAPE)
        window.until(lambda: not guest.connection.paused)
        connect(clipboard[-1], "Cy").close()


def test_a_host_is_warned_of_a_watcher_and_called_back_from_another_screen(window):
    match = host(window)
    with connect(match.hosting.line, "Bob", watch=True) as guest:
        window.company = [guest]
        window.until(lambda: match.hosting.guests)
        window.post(pygame.QUIT)
        window.reach(QuitOnGuests)
        window.press("Stay")
        match.hosting.open_replays()
        window.app.push(Scene(window.app))  # it hides the party, as a replay does
        match.player.party.hand_over(guest.party.me.id)
        window.until(lambda: guest.party.is_owner and not match.player.party.is_owner)
        assert window.top is not match
        guest.party.start()
        window.until(lambda: window.top is match)
        assert match.player.world.phase is Phase.COUNTDOWN


def test_a_host_whose_own_link_drops_keeps_the_party(window):
    match = host(window)
    with connect(match.hosting.line, "Bob") as guest:
        window.company = [guest]
        match.player.connection.failure = Failure(Reason.EXPIRED, "")
        window.until(lambda: isinstance(window.top, MatchScene) and window.top is not match)
        assert not guest.failure and "Bob" in [member.name for member in window.top.player.party.members]


@pytest.mark.parametrize("way", ["button", "keys", "typed", "password"])
def test_an_invite_among_other_words_gets_in_and_is_stored_nowhere(
    window, server, owner, clipboard, home, way
):
    invite = owner.party.invite
    message = f"[20:01] Ann: come!\r\n<{invite[:40]}\r\n{invite[40:]}>, hurry"
    clipboard.append("so much chat " * 300 + message)
    window.company = [owner]
    if way == "password":
        window.connect(server.address)
        window.reach(AskPassword)
        window.type("chat " * 60 + message)
        window.press("Continue")
    elif way == "typed":
        window.connect("chat " * 60 + message)
    elif way == "keys":
        window.press("Join")
        window.key(pygame.K_v, mod=pygame.KMOD_CTRL)
        window.key(pygame.K_RETURN)
    else:
        window.press("Join", "Paste invite")
    if isinstance(window.top, ClientScene):
        assert "brawl:" not in window.words
    party = window.reach_match().player.party
    assert party.owner.name == "Ann" and not party.me.ready
    window.app.save_settings()
    assert window.app.settings.recent == []
    assert not any(code_of(invite)[-16:] in file.read_text() for file in home.glob("*.*"))


@pytest.mark.parametrize("damage", [slice(0, -5), slice(8, None), slice(-72, None)])
def test_a_damaged_invite_is_explained_and_never_repeated(window, owner, damage):
    text = owner.party.invite[damage]
    window.connect(text)
    assert isinstance(window.top, Join) and "cut short" in list(window.app.notices.showing)[-1]
    result = brawl("join", "look:", text, "--frames=1")
    assert result.returncode and "cut short" in result.stderr and text[-20:] not in result.stderr


def test_each_refusal_has_its_own_screen_and_a_way_on(window, owner, clipboard):
    def refused(heading):
        assert window.reach(Outcome).heading == heading
        assert window.layout_faults() == [] and not last_party.recall()

    window.company, party = [owner], owner.party
    clipboard.append(party.invite)
    party.renew_invite()
    party.lock()
    window.until(lambda: party.locked)
    window.press("Join", "Paste invite")
    refused("The invite has run out")
    clipboard.append(party.invite)
    window.press("Paste invite")
    refused("The party is locked")
    party.lock(False)
    window.until(lambda: not party.locked)
    for remove, heading in [(party.kick, "You were removed"), (party.ban, "You are banned")]:
        window.press("Try again")
        remove(window.reach_match().player.me.id)
        refused(heading)
    assert [control.name for control in window.top.page.controls] == ["Back"]
    clipboard.append("brawl://127.0.0.1:9/main/" + code_of(party.invite))
    window.press("Back", "Paste invite")
    refused("The party cannot be reached")


def test_a_full_party_can_be_watched(window, owner, clipboard):
    clipboard.append(owner.party.invite)
    with connect(clipboard[-1], "Bob"), connect(clipboard[-1], "Cy"):
        window.press("Join", "Paste invite")
        window.reach(Outcome)
        window.press("Watch")
        assert window.reach_match().player.party.me.watching


def test_a_private_room_is_owned_and_leaving_it_leaves_no_way_back(window, server):
    match = open_private_room(window, server)
    assert match.player.party.is_owner and last_party.recall()
    match.hosting.invite()
    window.reach(Invitation)
    assert "internet" not in window.words and window.layout_faults() == []
    with connect(match.hosting.line, "Bob") as guest:
        window.company = [guest]
        window.post(pygame.QUIT)
        window.until(lambda: not window.app.running)
        window.app.pop_to(window.app.scenes[1])
        wait_for(lambda: guest.party.is_owner, guest)
    assert not last_party.recall()


@pytest.mark.parametrize("is_owner", [False, True])
def test_after_a_crash_one_click_leads_back_though_the_invite_is_gone(open_window, owner, home, is_owner):
    party = owner.party
    command = [sys.executable, "-m", "game", "join", "--name=Bob", "--size=640x360"]
    with subprocess.Popen(command, env=os.environ | {"BRAWL_INVITE": party.invite}) as game:
        try:
            wait_for(lambda: last_party.recall() and len(party.members) == 2, owner)
            party.renew_invite()
            party.lock()
            if is_owner:
                party.hand_over(party.members[1].id)
            wait_for(lambda: party.locked and party.is_owner != is_owner, owner)
        finally:
            game.kill()
    window = open_window()
    window.company = [owner]
    assert isinstance(window.top, Title) and window.layout_faults() == []
    window.press("Back to your party")
    back = window.reach_match().player.party
    window.until(lambda: [member.name for member in back.members] == ["Ann", "Bob"])
    assert back.is_owner == is_owner


@pytest.mark.parametrize("way", ["words", "file", "password-file"])
def test_the_command_takes_an_invite_and_briefs_a_newcomer(owner, tmp_path, monkeypatch, way):
    def run(app, frames):
        window = Window(app)
        window.company = [owner]
        window.reach(Briefing)
        if way != "words":
            assert len(owner.party.members) == 1
            window.press("Fight")
            window.type("Bob")
            window.press("Continue")
        window.until(lambda: [member.name for member in owner.party.members] == ["Ann", "Bob"])

    monkeypatch.setattr("game.view.app.App.run", run)
    monkeypatch.setattr("game.cli.window.gc", Mock())
    monkeypatch.setattr(sys, "setswitchinterval", Mock())
    invite, file = owner.party.invite, tmp_path / "invite.txt"
    file.write_text(f"\ufeffcome:\r\n{invite}\r\n" if way == "file" else invite, encoding="utf-8")
    file.chmod(0o600)
    arguments = {
        "words": ["--name=Bob", "come", "to", invite, "now"],
        "file": [f"--invite-file={file}"],
        "password-file": [f"--password-file={file}"],
    }
    assert not main(["join", *arguments[way], "--size=640x360"])
    assert wait_for(lambda: len(owner.party.members) == 1, owner)
