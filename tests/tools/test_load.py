"""What the standard load reports."""

from pathlib import Path

import pytest

from game import connect
from game.sim.combat.characters import BUILT_IN
from game.tools.load import StandardLoad
from tests.support.live import brawl_server
from tests.support.systems import select_as_on_windows


@pytest.fixture
def harmless(tmp_path):
    rules = tmp_path / "harmless.toml"
    rules.write_text('goal = "endless"\ndamage = 0\ncountdown = 0\ndash_distance = 0')
    return rules


def test_the_figures_are_those_of_the_standard_players_and_not_of_the_servers_bots(harmless):
    with (
        brawl_server("--mode", harmless, "--bots=12") as server,
        StandardLoad(server.address, 2, 4, 1) as load,
    ):
        load.play(warmup=0.5)
        announced = []
        result = load.measure(2, announced.append)
    assert announced == ["measuring", "measured"]
    counts = {"rooms": 2, "players": 8, "on_udp": 8, "dropped": 0, "alive_share": 1, "agreed": True}
    assert {name: result[name] for name in counts} == counts
    assert result["moves_per_player_s"] == pytest.approx(2, abs=0.6)
    assert result["ok"] == (result["ticks_per_s"] >= 29.5)
    # The smallest datagram has a counter, a tag and a type id.
    assert result["down_bytes_per_player_s"] > 22 * result["down_packets_per_player_s"] > 22
    assert result["up_bytes_per_player_s"] > 22 * result["moves_per_player_s"]


def test_a_load_has_more_sockets_than_windows_can_select_on(harmless, monkeypatch):
    select_as_on_windows(monkeypatch, most=8)
    monkeypatch.setattr("net.shells.many_sockets.MOST_IN_SELECT", 8)
    with brawl_server("--mode", harmless) as server, StandardLoad(server.address, 2, 6, 1) as load:
        load.play(warmup=0.5)
        result = load.measure(0.3, print)
    assert (result["on_udp"], result["dropped"], result["agreed"]) == (12, 0, True)


def test_a_load_with_all_moves_plays_every_character_and_every_move(tmp_path, monkeypatch):
    monkeypatch.setattr("game.tools.load.OTHER_MOVE_GAP", (0.3, 0.9))
    rules = tmp_path / "close.toml"
    rules.write_text(
        (Path(__file__).parents[1] / "benchmarks/characters.toml").read_text().replace("= 20", "= 3")
    )
    with (
        brawl_server("--mode", rules) as server,
        StandardLoad(server.address, 1, 12, 1, all_moves=True) as load,
    ):
        load.play(warmup=0)
        result = load.measure(2, print)
        with connect(server.address, room="load 1-0", watch=True) as watcher:
            assert {fighter.character for fighter in watcher.world.fighters.values()} == set(BUILT_IN)
    assert result["agreed"]
    assert all(result[f"{move}_per_player_s"] for move in ("skills", "guards", "dashes"))
    assert result["hit_share"] > 0
