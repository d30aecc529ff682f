"""What the standard load reports."""

from game.client.load import StandardLoad
from tests.support.live import brawl_server


def test_a_servers_own_bots_are_not_counted(tmp_path):
    rules = tmp_path / "harmless.toml"
    rules.write_text('goal = "endless"\ndamage = 0')
    with brawl_server("--mode", rules, "--bots=3") as server, StandardLoad(server.address, 1, 2, 1) as load:
        load.play(warmup=0)
        assert load.measure(0.3, print)["alive_share"] <= 1
