"""`brawl ping` and `brawl load`: commands that measure a server."""

import argparse
import json
import os

from game.cli.options import Commands, whole_number
from game.common.signals import exit_on_termination
from game.sim.units import MOST_FIGHTERS


def add_commands(commands: Commands) -> None:
    ping = commands.add_parser("ping", help="time round trips to a server on both channels")
    ping.add_argument("address", metavar="HOST[:PORT]")
    add, wires = ping.add_argument, ["brawl", "json"]
    add("--wire", type=str.lower, choices=wires, default="brawl", help="json: the book's framework")
    ping.set_defaults(run=_ping)

    load = commands.add_parser("load", help="put the standard load on a server of your own")
    add = load.add_argument
    add("address", metavar="HOST[:PORT]")
    add("--rooms", metavar="N", type=whole_number(1, 1000), default=16)
    add("--players", metavar="N", type=whole_number(1, MOST_FIGHTERS), default=16, help="in each room")
    add("--seconds", metavar="N", type=whole_number(1, 86_400), default=15, help="to measure for")
    add("--warmup", metavar="N", type=whole_number(0, 600), default=15, help="seconds before that")
    add("--seed", metavar="N", type=int, default=1)
    add("--all-moves", action="store_true", help="as all six characters, on a server that has them")
    load.set_defaults(run=_load)


@exit_on_termination()
def _ping(options: argparse.Namespace) -> None:
    from game.messages import WIRE
    from game.tools.ping import ping, ping_json

    for channel in ("tcp", "udp") if options.wire == "brawl" else ("tcp",):
        address, udp = options.address, channel == "udp"
        seconds = ping(WIRE, address, udp) if options.wire == "brawl" else ping_json(address)
        if trips := sorted(trip * 1000 for trip in seconds):
            figures = f"min {trips[0]:.2f} ms, median {trips[len(trips) // 2]:.2f} ms, max {trips[-1]:.2f} ms"
            print(f"{channel}: {len(trips)} echoes, {figures}", flush=True)
        else:
            print(f"{channel}: no echo; a firewall may be blocking it")


@exit_on_termination()
def _load(options: argparse.Namespace) -> int:
    from game.tools.load import StandardLoad

    password = os.environ.get("BRAWL_PASSWORD", "")
    shape = options.rooms, options.players
    with StandardLoad(options.address, *shape, options.seed, password, options.all_moves) as load:
        load.play(options.warmup)
        result = load.measure(options.seconds, announce=lambda line: print(line, flush=True))
    print(json.dumps(result))
    return 0 if result["ok"] else 1
