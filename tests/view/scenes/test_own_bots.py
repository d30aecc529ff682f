"""A user's own bot in Play and Host, and on any server."""

import pygame
import pytest

from game import connect
from game.cli import main
from game.view.scenes.client import ClientScene
from game.view.scenes.setup import PlaySetup
from tests.support.live import brawl, brawl_server, wait_for

TALKER = """
CHARACTER = "panda"
greeted = False

def act(player):
    global greeted
    if not greeted:
        greeted = True
        player.say("ready")
    if any(line.text == "break" for line in player.chat):
        1 / 0
"""


@pytest.fixture
def bot(home):
    (home / "custom").mkdir(parents=True)
    (path := home / "custom" / "talker.py").write_text(TALKER)
    return path


def test_a_host_seats_a_bot_that_is_no_guest_and_learns_why_it_stopped(bot, window, capfd):
    window.press("Host")
    assert window.control("Your bot").value == () and not window.layout_faults()
    window.choose("Your bot", (bot,))
    window.fill("Password", "secret")
    window.press("Start")
    player = window.reach_match().player
    window.until(lambda: player.chat and len(player.party.members) == 2)
    assert [(other.name, other.character) for other in player.others if not other.bot] == [
        ("talker", "panda")
    ]
    (client,) = [scene for scene in window.app.scenes if isinstance(scene, ClientScene)]
    assert client.hosting.guests == 0
    player.say("break")
    window.until(lambda: any("talker.py" in notice for notice in window.app.notices.showing))
    assert any("ZeroDivisionError" in notice for notice in window.app.notices.showing)
    assert "line 11, in act" in capfd.readouterr().err and not player.failure


def test_a_bot_is_seated_in_play_only_when_it_has_just_been_chosen(bot, window):
    backdrop = window.app.scenes[0]
    window.app.push(PlaySetup(window.app, backdrop))
    window.update()
    window.choose("Your bot", (bot,))
    assert not window.layout_faults()
    window.press("Play")
    player = window.reach_match().player
    window.until(lambda: "talker" in [other.name for other in player.others])
    (client,) = [scene for scene in window.app.scenes if isinstance(scene, ClientScene)]
    (process,) = client._bots.running
    client.leave()
    window.until(lambda: process.ended)
    window.key(pygame.K_RETURN)
    assert window.reach(ClientScene).destination.own.bot_files == ()


def test_play_checks_the_file_before_it_opens_a_window(bot, capsys):
    bot.write_text("def act(player)")
    assert main(["play", f"--bot-file={bot}"]) == 1
    assert "talker.py, line 1" in capsys.readouterr().err


def test_brawl_bot_joins_a_party_by_its_invite(bot):
    bot.write_text("def act(player):\n    player.say('bye')\n    raise SystemExit(3)")
    with brawl_server() as server, connect(server.address, "Ann", private=True) as ann:
        result = brawl("bot", bot, ann.party.invite, "--name=Echo")
        assert result.returncode == 3 and "Echo is playing" in result.stderr
        wait_for(lambda: ann.chat, ann)
        assert ann.chat[0].name == "Echo"
