"""`brawl serve`."""

import argparse
import contextlib
import dataclasses
import getpass
import os
from pathlib import Path
from typing import Any

from game.bots import Level
from game.cli.options import Commands, add_match_options, whole_number
from game.common.files import FileError
from game.common.folders import ASSETS
from game.messages import check_password
from game.server.operations.config import MOST_CLIENTS, MOST_ROOMS, Config, load_config
from game.server.operations.secret_files import read_secret
from game.sim.units import MOST_FIGHTERS
from net import Failure, Reason


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser(
        "serve",
        help="run a server",
        description="Run a server. Options override the file. A password can also come from BRAWL_PASSWORD.",
        allow_abbrev=False,  # or --password would be taken for --password-file
    )
    add, port = parser.add_argument, whole_number(0, 65535)
    add("--config", metavar="FILE", type=Path, help="settings in TOML")
    add(
        "--example-config",
        metavar="FILE",
        nargs="?",
        const="-",
        type=_not_empty,
        help="write a commented config to a new file, or print it, and exit",
    )
    add("--host", help="the address to listen on (default: all)")
    add("--port", type=port, help="for TCP and UDP (default: 8888)")
    add("--name", help="what players see in their list of servers")
    for option, least, most, meaning in (
        ("--room-size", 1, MOST_FIGHTERS, "players in a room (default: 16)"),
        ("--max-per-address", 1, MOST_CLIENTS, "connections (default: 32)"),
        ("--max-rooms", 0, MOST_ROOMS, "that players open (default: 256)"),
    ):
        add(option, metavar="N", type=whole_number(least, most), help=meaning)
    add_match_options(parser)
    password = parser.add_mutually_exclusive_group()
    password.add_argument(
        "--password-file", metavar="FILE", type=_not_empty, help="holds the password that players need"
    )
    password.add_argument("--ask-password", action="store_true", help="ask for that password at the start")
    add("--metrics-port", metavar="PORT", type=port, help="serve /metrics and /health there")
    add("--metrics-host", metavar="HOST", type=_not_empty, help="the address for that (default: 127.0.0.1)")
    add("--directory", metavar="URL", help="share rooms and bans with other servers, as redis://HOST:PORT")
    add("--public-address", metavar="HOST[:PORT]", help="where other servers send players to reach this one")
    add("--private", action="store_true", help=argparse.SUPPRESS)
    add("--hosted", action="store_true", help=argparse.SUPPRESS)
    parser.set_defaults(run=_serve)


def configure(options: argparse.Namespace) -> Config:
    """Raises FileError or Failure."""
    keys = {field.name for field in dataclasses.fields(Config)}
    given: dict[str, Any] = {key: value for key, value in vars(options).items() if key in keys}
    given["modes"] = (options.mode,) if options.mode else None
    given["any_mode"] = not (options.mode or options.config)
    given["arenas"] = (options.arena,) if options.arena else None
    given["bot_level"] = options.bot_level and Level(options.bot_level)
    config = load_config(options.config) if options.config else Config()
    config = dataclasses.replace(config, **{key: value for key, value in given.items() if value is not None})
    if options.ask_password:
        password = _ask_password()
    elif options.password_file:
        password = read_secret(Path(options.password_file))
    else:
        password = _secret("BRAWL_PASSWORD", config.password_file)
    check_password(password)
    for_directory = config.directory and _secret("BRAWL_DIRECTORY_PASSWORD", config.directory_password_file)
    return dataclasses.replace(config, password=password, directory_password=for_directory)


def _serve(options: argparse.Namespace) -> None:
    if options.example_config:
        _write_example(options.example_config)
        return
    config = configure(options)
    from game.server.operations.process import serve

    serve(config)


def _write_example(target: str) -> None:
    """A file can be named because the `>` of Windows PowerShell writes UTF-16, which TOML does not allow."""
    text = (ASSETS / "server.example.toml").read_text(encoding="utf-8")
    if target == "-":
        print(text, end="")
        return
    try:
        with Path(target).open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError as error:
        raise FileError(target, "exists already, and is left as it is; give another name") from error
    except OSError as error:
        raise FileError(target, f"cannot be written ({error.strerror})") from error
    print(f"Wrote {target}.")


def _not_empty(text: str) -> str:
    """A shell variable that was never set must not leave the server open."""
    if not text:
        raise argparse.ArgumentTypeError("it cannot be empty")
    return text


def _secret(variable: str, file: str) -> str:
    return os.environ.get(variable) or (read_secret(Path(file)) if file else "")


def _ask_password() -> str:
    with contextlib.suppress(EOFError):
        if password := getpass.getpass("Password for players: "):
            return password
    raise Failure(Reason.PASSWORD, "No password was typed; leave out --ask-password for an open server.")
