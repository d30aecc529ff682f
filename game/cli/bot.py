"""`brawl bot`: plays a user's bot on a server. The window runs it too, to seat one in Play or Host."""

import argparse
import os
import sys
import time
from pathlib import Path

from game.cli.options import Commands
from game.common.files import FileError
from game.common.signals import exit_on_termination
from game.sim.units import TICK_RATE
from game.tools.watchdog import LOADING, PATIENCE, Watchdog


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser(
        "bot",
        help="play your own bot on a server",
        description="Play a Python file with a function act(player) until Ctrl-C. A password comes from "
        "BRAWL_PASSWORD, and an invite can come from BRAWL_INVITE.",
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path)
    add("address", metavar="HOST[:PORT] | INVITE", nargs="*", help="(default: localhost)")
    add("--name", help="(default: the file's)")
    add("--room", help="(default: main)")
    add("--fingerprint", metavar="HEX", help="accept no other certificate")
    add("--unattended", action="store_true", help=argparse.SUPPRESS)  # nobody can press Ctrl-C
    parser.set_defaults(run=_play)


@exit_on_termination()
def _play(options: argparse.Namespace) -> None:
    from game.client.bot_file import BotFile, ScriptedBot, traceback_of
    from game.client.player import connect

    file, watchdog = BotFile.read(options.file), Watchdog(sys.stderr) if options.unattended else None
    if watchdog:
        watchdog.allow(LOADING * PATIENCE)
    try:
        bot = ScriptedBot(file)
    except FileError:
        raise
    except Exception as error:
        raise SystemExit(traceback_of(error)) from None
    address = " ".join(options.address) or os.environ.get("BRAWL_INVITE") or "localhost"
    with connect(
        address,
        options.name or file.name,
        options.room,
        password=os.environ.get("BRAWL_PASSWORD"),
        fingerprint=options.fingerprint,
        character=bot.character,
    ) as player:
        if not options.unattended and player.me:
            print(f"{player.me.name} is playing. Ctrl-C ends it.", file=sys.stderr)
        due = time.monotonic()
        while not player.failure:
            if watchdog:
                watchdog.allow(PATIENCE)
            try:
                bot.play(player)
            except Exception as error:
                raise SystemExit(traceback_of(error)) from None
            now = time.monotonic()
            due = max(due + 1 / TICK_RATE, now)
            time.sleep(due - now)
            player.update()
        raise player.failure
