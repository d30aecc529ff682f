"""Joining waits for no resend, in whatever order the seat, the keyframe and the first snapshot arrive."""

import pytest

from game.sim.units import TICK_RATE
from tests.support.network import Weather
from tests.support.table import Table

SOON = 2 / TICK_RATE  # a keyframe is sent again after three ticks


def connected(table, weather=None):
    player = table.visit(weather, secret=b"one folder")
    table.run_until(lambda: player.link.transport == "udp")
    table.run(0.02)
    return player


def test_three_players_in_a_row_from_one_folder_are_seated_as_fast_as_the_first():
    table = Table()
    for player in [connected(table) for _ in range(3)]:
        player.join("Player", "main")
        table.run_until(lambda: player.connection.room)  # noqa: B023
        assert table.run_until(lambda: player.in_match) < SOON  # noqa: B023
    table.run(1)
    assert not table.disagreements()


@pytest.mark.parametrize("shares_keyframe", [False, True])
def test_a_keyframe_and_snapshots_that_overtake_the_seat_are_kept_for_it(shares_keyframe):
    table, weather = Table(), Weather()
    player = connected(table, weather)
    table.join("Ann")
    table.run(0 if shares_keyframe else 1)
    weather.reading = False
    player.join("Bo", "main")
    table.run(SOON)
    weather.reading, weather.udp = True, {"up"}
    assert table.run_until(lambda: player.in_match) < SOON
