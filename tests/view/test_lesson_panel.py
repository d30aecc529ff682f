"""The netcode lesson in the real window, through the relay to a real server."""

import pygame

from game.tools.lesson import Lesson
from game.tools.link_simulator import LinkConditions
from game.view.scenes.client import ClientScene
from game.view.scenes.destination import Destination, OwnServer
from net import Connected
from tests.support.live import brawl


def test_the_keys_work_the_switches_and_the_link(window):
    lesson = Lesson(LinkConditions(rtt=0.06))
    window.app.push(ClientScene(window.app, Destination(own=OwnServer(("--bots=0",)), lesson=lesson)))
    player = window.reach_match().player
    window.until(lambda: player.link.transport == "udp")
    assert player.link.rtt > 0.05

    window.key(pygame.K_RETURN, pygame.K_1, pygame.K_ESCAPE)  # a digit in the chat is only a digit
    assert player.world.predicting
    window.key(pygame.K_1, pygame.K_6)
    assert not player.world.predicting
    window.until(lambda: player.link.transport == "tcp")

    returns = []
    player.connection.net.add_listener(Connected, returns.append)
    window.key(pygame.K_8)
    assert window.until(lambda: returns)[0].resumed


def test_the_books_servers_are_spared():
    run = brawl("join", "127.0.0.1:1", "--wire=book", "--lag=100")
    assert run.returncode and "leave out --wire book" in run.stderr
