import math

import pygame
import pytest

from game import connect
from game.client import events
from game.client.demo_match import DemoMatch
from game.client.replay import load, shelf
from game.view.scenes.client import ClientScene
from game.view.scenes.destination import Destination
from game.view.scenes.match import MatchScene
from game.view.scenes.title import Title
from game.view.scenes.watching import Watcher
from game.view.world_view import WorldView
from tests.support.live import brawl_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with brawl_server(
        "--mode=classic", "--seed=1", env={"BRAWL_HOME": str(tmp_path_factory.mktemp("server"))}
    ) as server:
        yield server


def enter(window, server, room, **destination):
    window.app.push(ClientScene(window.app, Destination(server.address, room=room, **destination)))
    match = window.reach_match()
    window.until(lambda: destination.get("watch") or match.player.me.alive)
    return match


def test_a_whole_classic_duel_by_mouse(window, server):
    match = enter(window, server, "duel")
    player, camera = match.player, match.world_view.camera
    with connect(server.address, "Rival", "duel") as rival:
        window.company = [rival]
        (foe,) = window.until(lambda: player.others)
        me = player.me
        window.until(lambda: me.alive and foe.alive)

        start = me.x, me.y
        window.click(camera.to_screen(me.x + 0.6, me.y))
        assert me.walking or me.x > start[0]  # in the frame of the click
        window.until(lambda: not me.walking)
        assert math.dist((me.x, me.y), (start[0] + 0.6, start[1])) < 0.1

        # The window strikes three times and the rival four, so both sides of a duel are seen.
        def trade_blows():
            if foe.hp > 25:
                window.click(camera.to_screen(foe.x, foe.y), pygame.BUTTON_RIGHT)
            rival.attack(me.x, me.y)
            return not me.alive

        window.until(trade_blows)
        assert rival.me.hp == 25
        window.click(window.until(lambda: match.hud.knock_out_card.button).center)
        window.until(lambda: me.alive)
        assert me.hp == 100

        def finish():
            window.click(camera.to_screen(foe.x, foe.y), pygame.BUTTON_RIGHT)
            return not rival.me.alive

        window.until(finish)
        window.until(lambda: (me.kills, me.deaths) == (1, 1))
        window.key(pygame.K_ESCAPE)
        window.press("Leave match")
        window.until(lambda: not rival.others)
    (recording,) = shelf.paths()
    assert load(recording).header.subject == me.id


def test_clicks_are_exact_at_every_size_and_in_full_screen(window, server):
    window.app.settings.shake = False
    match = enter(window, server, "clicks")
    camera = match.world_view.camera
    aimed = []
    match.player.move_to = lambda x, y: aimed.append(camera.to_screen(x, y))  # before any wall has its say

    def click_everywhere():
        width, height = window.app.window.size
        assert camera.size == (width, height)
        spots = [(width // 2, height // 2), (0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1)]
        for spot in spots:
            window.click(spot)
            assert math.dist(aimed.pop(), spot) <= 1

    for size in [(960, 540), (1440, 810), (1920, 1080), (777, 601)]:
        window.resize(size)
        click_everywhere()
    window.key(pygame.K_F11)
    assert window.app.size != (777, 601)
    click_everywhere()

    del match.player.move_to
    spot = window.app.size[0] // 3, window.app.size[1] // 3
    target = camera.to_world(spot)
    window.click(spot)
    (order,) = [event for event in match.player.world.events if isinstance(event, events.Ordered)]
    assert math.dist((order.x, order.y), target) * camera.scale <= 1


def test_play_pauses_behind_its_menu_and_ends_its_server_on_leaving(window):
    window.key(pygame.K_RETURN)
    match = window.reach_match()
    player, server = match.player, window.app.scenes[-2].server
    assert server.address.host == "127.0.0.1"
    window.until(lambda: [other.bot for other in player.others] == [True] * 5)
    assert window.app.window.grab_mouse

    window.key(pygame.K_ESCAPE)
    window.until(lambda: "Paused" in window.words)
    assert not window.app.window.grab_mouse
    stopped = player.world.time
    for _frame in range(10):
        window.click((5, 5))
    assert player.world.time == stopped
    window.press("Resume")
    window.until(lambda: player.world.time > stopped)

    window.key(pygame.K_ESCAPE)
    window.press("Leave match")
    assert isinstance(window.top, Title)

    def refused():
        try:
            connect(str(server.address), fingerprint=server.fingerprint).close()
        except ConnectionError:
            return True

    window.until(refused)


def test_a_shared_match_goes_on_behind_the_menu(window, server):
    player = enter(window, server, "shared").player
    window.key(pygame.K_ESCAPE)
    opened = player.world.time
    window.until(lambda: player.world.time > opened + 200)
    assert "The fight goes on" in window.words


def test_escape_closes_the_chat_before_it_opens_the_menu(window, server):
    match = enter(window, server, "chat")
    window.key(pygame.K_RETURN)
    window.click((5, 5))
    assert match.hud.typing and not match.player.me.walking
    window.key(pygame.K_ESCAPE)
    assert isinstance(window.top, MatchScene) and not match.hud.typing


def test_a_watcher_follows_anyone_or_roams(window, server):
    with connect(server.address, "A", "show") as a, connect(server.address, "B", "show") as b:
        window.company = [a, b]
        world_view = enter(window, server, "show", watch=True).world_view
        window.until(
            lambda: [fighter.alive for fighter in world_view.world.fighters.values()] == [True, True]
        )
        assert not window.app.window.grab_mouse
        assert world_view.followed == a.me.id
        window.key(pygame.K_e)
        assert world_view.followed == b.me.id
        window.click(world_view.camera.to_screen(a.me.x, a.me.y))
        assert world_view.followed == a.me.id

        window.key(pygame.K_RETURN)
        window.post(pygame.KEYDOWN, key=pygame.K_s, mod=0)
        window.update()
        window.post(pygame.KEYUP, key=pygame.K_s, mod=0)
        window.key(pygame.K_ESCAPE)
        assert world_view.followed == a.me.id  # typing moves no camera

        window.post(pygame.KEYDOWN, key=pygame.K_DOWN, mod=0)
        window.until(lambda: world_view.camera.y > 8)
        assert world_view.followed is None
        window.post(pygame.KEYUP, key=pygame.K_DOWN, mod=0)
        window.key(pygame.K_e)
        a.close()
        window.until(lambda: world_view.followed == b.me.id)


def test_a_player_who_is_out_watches_on_until_the_next_round(window):
    show = DemoMatch("last-standing", bots=4, seed=1)
    world, world_view = show.world, WorldView(show.world, (480, 270))
    watcher = Watcher(world, world_view, window.app.settings.bindings)

    def play_until(condition):
        for _step in range(3000):
            show.update(0.1)
            watcher.update(0.1)
            if result := condition():
                return result
        raise AssertionError("it did not happen in five minutes of play")

    play_until(lambda: all(fighter.alive for fighter in world.fighters.values()))
    (world.my_id, *_others) = play_until(lambda: [f.id for f in world.fighters.values() if not f.alive])
    play_until(lambda: world.time > world.me.state.died_at + 2000)
    assert world.fighters[world_view.followed].alive
    play_until(lambda: world.fighters[world.my_id].alive)
    assert world_view.followed is None
