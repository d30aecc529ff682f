"""Chat lines that start with a slash. None of them is ever passed on as chat."""

from game.common.text import skeleton
from game.messages import Notice
from game.server.rooms.party.room import Party
from game.server.rooms.seat import Seat

_HELP_IN_PUBLIC = "/kick NAME votes to remove a player. Start a line with // to say it with one slash."
_HELP_IN_A_PARTY = "The owner can /kick NAME and /ban NAME. Start a line with // to say it with one slash."


def run_command(seat: Seat, line: str, now: float) -> None:
    room, (word, _, name) = seat.room, line[1:].partition(" ")
    actions = {"kick": room.kick} | ({"ban": room.ask_for_ban} if isinstance(room, Party) else {})
    if word.lower() == "help":
        seat.peer.send(Notice(_HELP_IN_A_PARTY if isinstance(room, Party) else _HELP_IN_PUBLIC))
    elif not (action := actions.get(word.lower())):
        seat.peer.send(Notice(f"There is no command /{word[:24]} here, so nothing was sent; try /help."))
    elif target := _find([other for other in room.seats if other is not seat], skeleton(name)):
        action(seat, target, now)
    else:
        seat.peer.send(Notice("Give the name of one other person in this room."))


def _find(seats: list[Seat], typed: str) -> Seat | None:
    """By a whole name, or by the start of only one."""
    found = [seat for seat in seats if skeleton(seat.name) == typed]
    found = found or [seat for seat in seats if typed and skeleton(seat.name).startswith(typed)]
    return found[0] if len(found) == 1 else None
