"""`brawl serve`."""

import argparse
import logging
import os
from typing import Any

from game.bots import Level
from game.cli.options import Commands, add_match_options, whole_number
from game.sim.units import MOST_FIGHTERS


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("serve", help="run a server")
    parser.add_argument("--host", help="the address to listen on (default: all)")
    parser.add_argument("--port", type=whole_number(0, 65535), help="for TCP and UDP (default: 8888)")
    parser.add_argument("--name", help="what players see in their list of servers")
    parser.add_argument("--room-size", metavar="N", type=whole_number(1, MOST_FIGHTERS))
    parser.add_argument("--max-per-address", metavar="N", type=whole_number(1, 65535))
    add_match_options(parser)
    parser.add_argument("--private", action="store_true", help=argparse.SUPPRESS)
    parser.set_defaults(run=_serve)


def _serve(options: argparse.Namespace) -> None:
    from game.server.config import Config
    from game.server.process import serve

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    names = ("host", "port", "name", "room_size", "max_per_address", "bots", "seed", "private")
    given: dict[str, Any] = {name: getattr(options, name) for name in names}
    given["modes"] = options.mode and (options.mode,)
    given["arenas"] = options.arena and (options.arena,)
    given["bot_level"] = options.bot_level and Level(options.bot_level)
    given["password"] = os.environ.get("BRAWL_PASSWORD")
    serve(Config(**{name: value for name, value in given.items() if value is not None}))
