"""The commands that open a window: bare `brawl`, `play`, `join`, `replay` and `edit`.

pygame and the view are imported only when one of them runs.
"""

import argparse
import gc
import os
import re
import signal
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from game.bots import Level
from game.cli.lesson import add_lesson_options, lesson_from
from game.cli.options import Commands, add_match_options, match_arguments, whole_number
from game.common.choices import LANGUAGES, LARGEST_WINDOW, SMALLEST_WINDOW, WIRES
from game.common.files import FileError, read_text, suggest
from game.common.signals import handling, termination_signals
from game.common.text import NAME_LIMIT, ROOM_LIMIT, clean
from game.messages import check_password
from game.server.operations.config import Config
from game.server.operations.secret_files import read_secret, require_owner_only
from game.sim.catalogue import Rotation
from game.sim.combat.characters import BUILT_IN
from game.sim.rules_file import character_key
from game.sim.units import MOST_FIGHTERS
from net import parse_address

if TYPE_CHECKING:
    from game.client.invite import Invite
    from game.view.app import App

_BOTS = 5


def add_commands(parser: argparse.ArgumentParser, commands: Commands) -> None:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    _add_window_options(parser)
    parser.set_defaults(run=_title, size=None, language=None, frames=None, screenshot=None)

    play = commands.add_parser("play", help="fight bots at once")
    add_match_options(play)
    about = "seat your own bot, a Python file with a function act(player); may be given again"
    play.add_argument("--bot-file", metavar="FILE", type=Path, action="append", default=[], help=about)
    play.set_defaults(run=_play, bot_level=Level.EASY.value)

    join = commands.add_parser(
        "join",
        help="join a server, or a party by its invite",
        description="Join a server or a party. A password comes from a file, from BRAWL_PASSWORD, or from "
        "the window. An invite can also come from a file, from BRAWL_INVITE, or from the window.",
        allow_abbrev=False,  # or --password would be taken for --password-file
    )
    join.add_argument(
        "address", metavar="HOST[:PORT] | INVITE", nargs="*", help="(default: ask in the window)"
    )
    join.add_argument("--room", type=_visible(ROOM_LIMIT), help="a new name opens it (default: any room)")
    join.add_argument("--watch", action="store_true", help="as a spectator")
    join.add_argument("--wire", type=str.lower, choices=WIRES, default="brawl", help="the protocol")
    join.add_argument("--password-file", metavar="FILE", type=Path)
    join.add_argument("--invite-file", metavar="FILE", type=Path)
    join.set_defaults(run=_join)

    replay = commands.add_parser("replay", help="watch a recorded match")
    replay.add_argument("file", metavar="FILE", type=Path)
    replay.set_defaults(run=_replay)

    edit = commands.add_parser("edit", help="make or change an arena")
    about = "an arena's file, which may be new; one of your own by name; or a built-in one, to copy"
    edit.add_argument("file", metavar="FILE", nargs="?", help=about)
    edit.set_defaults(run=_edit)

    for command in (play, join):
        command.add_argument("--name", type=_visible(NAME_LIMIT), help="instead of the one in your settings")
        about = f"{', '.join(BUILT_IN)}, or a rule set's own (default: the one that you chose last)"
        command.add_argument("--character", metavar="NAME", type=_character, default="", help=about)
        add_lesson_options(command)
    for command in (play, join, replay, edit):
        _add_window_options(command)


def _add_window_options(parser: argparse.ArgumentParser) -> None:
    """With no defaults of their own, they can stand before the command or after it."""
    add = parser.add_argument_group("the window", argument_default=argparse.SUPPRESS).add_argument
    add("--size", metavar="WxH", type=_size)
    add("--language", type=str.lower, choices=LANGUAGES)
    add(
        "--frames", metavar="N", type=whole_number(1, 10**9), help="quit after N frames, not counting loading"
    )
    add("--screenshot", metavar="FILE.png", type=_picture_path, help="save the last frame")


def _size(text: str) -> tuple[int, int]:
    if form := re.fullmatch(r"(\d{1,5})[xX×](\d{1,5})", text):
        size = int(form[1]), int(form[2])
        sides = zip(SMALLEST_WINDOW, size, LARGEST_WINDOW, strict=True)
        if all(low <= side <= high for low, side, high in sides):
            return size
    limits = "{}x{} to {}x{}".format(*SMALLEST_WINDOW, *LARGEST_WINDOW)
    raise argparse.ArgumentTypeError(f"{text!r} is not a size from {limits}")


def _visible(limit: int) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if not 0 < len(clean(text)) <= limit:
            raise argparse.ArgumentTypeError(f"{text!r} is not 1 to {limit} visible characters")
        return clean(text)

    return parse


def _character(text: str) -> str:
    return text and character_key(_visible(24)(text))


def _picture_path(text: str) -> Path:
    path = Path(text)
    if path.suffix.lower() != ".png" or not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"{text!r} is not a .png file in a folder that exists")
    return path


def _title(options: argparse.Namespace) -> None:
    _run(options, lambda app: None)


def _play(options: argparse.Namespace) -> None:
    # Loading the rotation checks its files.
    rotation = Rotation([options.mode or Config.modes[0]], [options.arena] if options.arena else [])
    known = sorted(rotation.characters) or BUILT_IN  # where there are none, a character is only a look
    if options.character and options.character not in known:
        raise SystemExit(
            f"This mode has no character {options.character!r}; {suggest(options.character, known)}"
        )
    from game.client.bot_file import BotFile
    from game.view.scenes.client import ClientScene
    from game.view.scenes.destination import Destination, OwnServer

    bot_files = tuple(BotFile.read(path).path for path in options.bot_file)
    if options.bots is None:
        options.bots = 0 if bot_files else _BOTS
    seats = min(max(Config.room_size, options.bots + len(bot_files) + 1), MOST_FIGHTERS)
    destination = Destination(
        own=OwnServer((*match_arguments(options), f"--room-size={seats}"), bot_files=bot_files),
        name=options.name or "",
        lesson=lesson_from(options),
        character=options.character,
        briefing=not options.frames,  # with --frames, nobody is there to read it
    )
    _run(options, lambda app: app.push(ClientScene(app, destination)))


def _join(options: argparse.Namespace) -> None:
    typed, file = " ".join(options.address), options.password_file
    password = read_secret(file) if file else os.environ.get("BRAWL_PASSWORD", "")
    invite, lesson = _invite(typed, options.invite_file, password), lesson_from(options)
    if invite and (options.room or options.wire == "book" or lesson):
        raise SystemExit(
            "An invite leads straight to its party; leave out --room, --wire and a made-up link."
        )
    address = ""
    if typed and not invite:
        address = str(parse_address(typed))
        check_password(password)
    from game.view.scenes.client import ClientScene
    from game.view.scenes.destination import Destination
    from game.view.scenes.help import when_briefed
    from game.view.scenes.join import Join, join

    # A command that gives the name needs nobody to get in, so its briefing waits in a party's lobby instead.
    may_brief = not (options.frames or options.watch or options.wire == "book")
    destination = Destination(
        address,
        None,
        options.wire,
        password,
        options.name or "",
        options.room or "",
        options.watch,
        lesson,
        options.character,
        briefing=may_brief and bool(options.name),
    )
    destination = destination.by_invite(invite) if invite else destination

    def begin(app: "App") -> None:
        if not (address or invite):
            app.push(Join(app, asked=replace(destination, briefing=False)))
        elif options.frames:  # nobody is there to be asked for a name
            app.push(ClientScene(app, destination))
        elif may_brief and not options.name:
            when_briefed(app, lambda: join(app, destination))
        else:
            join(app, destination)

    _run(options, begin)


def _invite(typed: str, file: Path | None, password: str) -> "Invite | None":
    """One that is given as the password is taken too, or it would be sent to whichever server was named."""
    from game.client.invite import LONGEST_MESSAGE, find_invite, invite_in

    if file and typed:
        raise SystemExit("Give either --invite-file, or an address or invite, but not both.")
    if file:
        require_owner_only(file)
        if invite := find_invite(read_text(file, LONGEST_MESSAGE)):
            return invite
        raise FileError(file, "holds no invite, which is a line that starts with brawl://")
    if not typed and (text := os.environ.get("BRAWL_INVITE")):
        if invite := find_invite(text):
            return invite
        raise SystemExit("BRAWL_INVITE holds no invite, which is a line that starts with brawl://")
    return invite_in(typed) or find_invite(password)


def _replay(options: argparse.Namespace) -> None:
    from game.client.replay import Playback, ReplayError, load
    from game.view.scenes.replay_viewer import ReplayViewer

    try:
        playback = Playback(load(options.file), skip_damage=True)
    except ReplayError as error:
        raise SystemExit(str(error)) from None
    _run(options, lambda app: app.push(ReplayViewer(app, playback)))


def _edit(options: argparse.Namespace) -> None:
    from game.client.editor.document import Document
    from game.view.editor.scene import Editor

    document = Document.open(options.file) if options.file else None
    _run(options, lambda app: app.push(Editor(app, document)))


def _run(options: argparse.Namespace, begin: Callable[["App"], None]) -> None:
    """`begin` puts the first screen over the title. Raises the failure that the last screen tells of."""
    # Small collections are made between frames, and a crowd's frame must not set one off. Full ones are rare.
    gc.set_threshold(10_000, 3, 2000)
    import pygame

    from game.view.app import App, NoDisplay
    from game.view.scenes.title import open_title

    gc.freeze()
    sys.setswitchinterval(0.001)  # or the network thread would wait 5 ms to run
    try:
        app = App(options.size, options.language, unseen=bool(options.frames))
    except NoDisplay as error:
        raise SystemExit(f"No window can be opened ({error}); `brawl serve` needs none.") from None
    # A signal ends the loop between two frames, so that nothing is left half sent or half saved.
    with handling([signal.SIGINT, *termination_signals()], lambda *_: app.quit()), app:
        open_title(app)
        begin(app)
        app.run(options.frames)
        if options.screenshot:
            try:
                pygame.image.save(app.surface, options.screenshot)
            except (pygame.error, OSError) as error:
                raise FileError(options.screenshot, f"cannot be written ({error})") from error
        if app.top.failure:
            raise app.top.failure
