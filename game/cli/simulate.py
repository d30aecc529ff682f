"""`brawl simulate`: measures the balance of a rule set, or holds a tournament between users' bots."""

import argparse
import contextlib
import functools
import json
import os

from game.bots import Level
from game.bots.controls import DENIABLE, OBJECTIVE
from game.cli.options import Commands, whole_number
from game.common.files import suggest
from game.common.signals import exit_on_termination
from game.sim.catalogue import ARENAS, RULE_SETS, load_rules
from game.sim.modes import MODES
from game.sim.modes.base import FULL_PARTY
from game.sim.rules_file import character_key
from game.sim.units import MOST_FIGHTERS
from game.tools.simulate_scripts import SCRIPTS
from game.tools.watchdog import PATIENCE

MOST_JOBS = 61  # Windows allows a pool no more


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("simulate", help="play bot matches without a window, and print win rates")
    add, levels = parser.add_argument, [level.value for level in Level]
    about = f"for a tournament: Python files with a function act(player), and any of {', '.join(levels)}"
    add("contenders", metavar="BOT", nargs="*", help=about)
    add("--mode", metavar="NAME|FILE", default="deathmatch", help=f"{', '.join(RULE_SETS)}, or a file")
    add("--arena", metavar="NAME|FILE", default="", help=f"{', '.join(ARENAS)}, or a file; default: a mix")
    add("--matches", metavar="N", type=whole_number(1, 100_000), default=60, help="default: 60")
    add("--seed", metavar="N", type=int, default=1, help="the same seed gives the same result")
    size = parser.add_mutually_exclusive_group().add_argument
    size("--bots", metavar="N", type=whole_number(1, MOST_FIGHTERS), help="fighters in a match")
    size("--duel", action="store_true", help="two fighters, until the first knock-out")
    add("--bot-level", type=str.lower, choices=levels, help="default: hard")
    add("--jobs", metavar="N", type=whole_number(1, MOST_JOBS), help="processes; default: one for each core")
    about = f"seconds that a bot's function may take before it forfeits; default: {PATIENCE}"
    add("--patience", metavar="N", type=whole_number(1, 3600), default=PATIENCE, help=about)
    add = parser.add_argument_group("the challenger, one fighter or team that plays differently").add_argument
    add("--challenger", type=str.lower, choices=[*levels, *SCRIPTS], default="", help="a level, or a script")
    add(
        "--deny", type=str.lower, choices=(*DENIABLE, OBJECTIVE), action="append", help="what it does without"
    )
    add("--character", metavar="NAME", default="", help="its character; default: each in turn")
    parser.set_defaults(run=functools.partial(_simulate, parser))


@exit_on_termination()
def _simulate(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    character = character_key(options.character)
    rules = load_rules(options.mode)
    known = [character.name for character in rules.playable]
    if MODES[rules.goal].cooperative:
        options.bots = options.bots or FULL_PARTY
        if options.duel or options.bots > FULL_PARTY:
            parser.error(f"this mode is 1 to {FULL_PARTY} bots on one side, so it has no duel")
    elif options.bots == 1:
        parser.error("--bots must be at least 2 in this mode")
    if options.character and character not in known:
        parser.error(f"this mode has no character {options.character!r}; {suggest(character, known)}")
    options.character, options.jobs = character, options.jobs or min(os.cpu_count() or 1, MOST_JOBS)
    (_hold_tournament if options.contenders else _measure_balance)(parser, options)


def _hold_tournament(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    from game.tools.tournament import Tournament, contenders_named
    from game.tools.tournament.report import Progress, summarise, tables
    from game.tools.tournament.workers import CannotPlay, run

    if options.challenger or options.deny or options.bot_level:
        parser.error(
            "a tournament takes no --challenger, --deny or --bot-level; name levels beside the files"
        )
    tournament = Tournament(
        contenders_named(options.contenders),
        mode=options.mode,
        arena=options.arena,
        seed=options.seed,
        fighters=options.bots,
        duel=options.duel,
        character=options.character,
        patience=options.patience,
    )
    progress = Progress(tournament, options.matches)
    try:
        with contextlib.closing(run(tournament, options.matches, options.jobs)) as results:
            for result in results:
                progress.add(result)
    except CannotPlay as error:
        raise SystemExit(str(error)) from None
    finally:  # so that Ctrl-C still gives the table of what was played
        progress.end_line()
        if progress.results:
            report = summarise(tournament, progress.results)
            print(*tables(report), json.dumps(report), sep="\n")


def _measure_balance(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    from game.tools.simulate import Experiment, run
    from game.tools.simulate_report import summarise, tables

    if options.deny and options.challenger in SCRIPTS:
        parser.error("a script only walks and attacks, so --deny has nothing to take from it")
    experiment = Experiment(
        mode=options.mode,
        arena=options.arena,
        seed=options.seed,
        fighters=options.bots or 6,
        level=Level(options.bot_level or Level.HARD),
        duel=options.duel,
        challenger=options.challenger,
        denied=tuple(options.deny or ()),
        character=options.character,
    )
    report = summarise(experiment, list(run(experiment, options.matches, options.jobs)))
    print(*tables(report), json.dumps(report), sep="\n")
