"""Chat: its rate limits, and who hears a line."""

from game.common.invite_codes import without_invites
from game.common.text import clean
from game.messages import Notice, Said, Say
from game.server import log
from game.server.rooms.commands import run_command
from game.server.rooms.seat import Seat
from game.sim.units import NOBODY
from net.security.rate_limits import TokenBucket

ADDRESS_CHAT_PER_SECOND, ADDRESS_CHAT_BURST = 3, 24  # so that rejoining earns no more lines
_SLASHES = "/", "／"  # the second is what a Chinese input method may type


def say(seat: Seat, message: Say, address_limit: TokenBucket, now: float) -> None:
    room, fighter = seat.room, seat.fighter
    seat.active_at, seat.warned = room.match.now, False
    if not (seat.chat_limit.take(now) and address_limit.take(now)):
        seat.peer.send(Notice("You are chatting too fast; that line was not sent."))
    elif (text := clean(message.text)).startswith(_SLASHES) and not text[1:].startswith(_SLASHES):
        run_command(seat, text, now)
    elif text := text[1:] if text.startswith(_SLASHES) else text:
        team = fighter.team if fighter and message.team else 0
        said = Said(fighter.id if fighter else NOBODY, seat.name, text, bool(team), seat.speaker)
        for other in room.seats:
            if not team or (other.fighter and other.fighter.team == team):
                other.peer.send(said)
        log.info("%r in room %r said %r", seat.name, room.name, without_invites(text))
