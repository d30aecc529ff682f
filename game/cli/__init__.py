"""The `brawl` command. Each subcommand imports what it needs only when it runs."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from game.cli import admin, bot, probes, serve, simulate, window
from game.common.files import FileError
from game.common.invite_codes import without_invites
from game.common.release import RELEASE
from game.messages import VERSION
from net import Failure


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(without_invites(message))


def main(arguments: Sequence[str] | None = None) -> int:
    # A pipe on Windows has no Chinese, which the help and players' names do.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    parser: argparse.ArgumentParser = _Parser(
        prog="brawl", description="Brawl (大乱斗). With no command, the title screen."
    )
    parser.add_argument("--version", action="version", version=f"brawl {RELEASE} (protocol {VERSION})")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    window.add_commands(parser, commands)
    serve.add_commands(commands)
    admin.add_commands(commands)
    probes.add_commands(commands)
    simulate.add_commands(commands)
    bot.add_commands(commands)
    options = parser.parse_args(arguments)
    try:
        status = options.run(options) or 0
        print(end="", flush=True)
        return status
    except BrokenPipeError:  # as in `brawl simulate | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return 1
    except (Failure, FileError) as error:
        message = str(error)
        if isinstance(error, Failure) and getattr(options, "private", False):
            message = f"{error.reason}: {error}"  # for the window that started this server
        print(without_invites(message), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
