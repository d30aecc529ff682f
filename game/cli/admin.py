"""`brawl admin`."""

import argparse
import re

from game.cli.options import Commands
from game.common.text import clean
from net import Failure, Reason

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
# Among arguments, one on each line.
_LOOKS_LIKE_TIME = re.compile(r"(?im)^\d+\n?([smhdwy]|(sec|min|hour|day|week|month|year)[a-z]*)$")
_WHO = "a player's name or number from status, an address, or a range such as 192.0.2.0/24"


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("admin", help="look after a server that runs on this machine")
    which = "which, if several are running"
    parser.add_argument("--server", "--port", metavar="[HOST:]PORT", help=which)
    parser.set_defaults(run=_admin, target="", words=[], seconds=0)
    verbs = parser.add_subparsers(dest="verb", metavar="COMMAND", required=True)
    verbs.add_parser("status", help="list rooms, players and bans")
    kick = verbs.add_parser("kick", help="disconnect someone")
    ban = verbs.add_parser("ban", help="refuse someone who is here or left lately, or an address")
    for verb in (kick, ban):
        verb.add_argument("target", metavar="WHO", help=_WHO)
        # With nargs="*", a reason that follows an option would be refused.
        reason = verb.add_argument("words", metavar="REASON", nargs="+", default=[], help="shown to them")
        reason.required, verb.usage = False, "%(prog)s [options] WHO [REASON]"
    ban.add_argument(
        "--for", dest="seconds", metavar="TIME", type=_duration, default=0, help="as 30m, 12h or 7d"
    )
    unban = verbs.add_parser("unban", help="lift a ban, from both the address and the identity")
    unban.add_argument("target", metavar="WHO", help="an address, a name or an identity from status")
    verbs.add_parser("say", help="tell every room something").add_argument("words", metavar="TEXT", nargs="+")
    verbs.add_parser("drain", help="take no new players, and exit when the matches are over")
    for verb in verbs.choices.values():
        verb.add_argument("--server", "--port", metavar="[HOST:]PORT", default=argparse.SUPPRESS, help=which)


def _duration(text: str) -> int:
    if form := re.fullmatch(r"([1-9][0-9]{0,3})([smhd])", text.lower()):
        return int(form[1]) * _UNITS[form[2]]
    raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 30m, 12h or 7d")


def _admin(options: argparse.Namespace) -> None:
    from game.server.operations.admin.protocol import Command, Verb, admin_secret
    from game.server.operations.admin.remote import running_servers, send

    servers, verb = running_servers(options.server), Verb(options.verb)
    if verb is Verb.BAN and not options.seconds and _LOOKS_LIKE_TIME.search("\n".join(options.words)):
        sentence = "Nobody was banned; give a time as --for 7d, or quote the whole reason to ban for good."
        raise Failure(Reason.REFUSED, sentence)
    if len(servers) > 1 and verb is not Verb.STATUS:
        addresses = ", ".join(server.address for server in servers)
        raise Failure(Reason.REFUSED, f"Several servers are running ({addresses}); choose one with --server.")
    text = clean(" ".join(options.words))
    command = Command(admin_secret(), verb, clean(options.target), text, options.seconds)
    answers, failures = [], []
    for server in servers:
        try:
            answers.append(send(server, command))
        except Failure as failure:
            failures.append(failure)
    if answers:
        print("\n\n".join(answers))
    if failures:
        raise Failure(failures[0].reason, "\n".join(map(str, failures)))
