"""The options of the netcode lesson, for `brawl play` and `brawl join`."""

import argparse
from typing import TYPE_CHECKING

from game.cli.options import whole_number
from game.tools.switches import Switch

if TYPE_CHECKING:
    from game.tools.lesson import Lesson


def add_lesson_options(parser: argparse.ArgumentParser) -> None:
    about = "Any of these opens a panel with live switches: see docs/netcode.md."
    add = parser.add_argument_group("a made-up bad link", about).add_argument
    add("--lag", metavar="MS", type=whole_number(0, 1000), help="added to the round trip")
    add("--jitter", metavar="MS", type=whole_number(0, 250), help="more or less than that, each way")
    add("--loss", metavar="PERCENT", type=whole_number(0, 50), help="of packets, each way")
    for switch in Switch:
        if switch is not Switch.CABLE:
            add(f"--no-{switch}", dest="off", action="append_const", const=switch)


def lesson_from(options: argparse.Namespace) -> "Lesson | None":
    lag, jitter, loss = options.lag, options.jitter, options.loss
    if (lag, jitter, loss, options.off) == (None,) * 4:
        return None
    if getattr(options, "wire", "") == "book":
        raise SystemExit("A made-up bad link could crash one of the book's servers; leave out --wire book.")
    from game.tools.lesson import Lesson
    from game.tools.link_simulator import LinkConditions

    conditions = LinkConditions((lag or 0) / 1000, (jitter or 0) / 1000, (loss or 0) / 100)
    return Lesson(conditions, options.off or ())
