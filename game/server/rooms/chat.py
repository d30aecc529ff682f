"""Chat: its rate limits, and who hears a line."""

import itertools

from game.common.text import clean
from game.messages import Notice, Said, Say
from game.server import log
from game.server.rooms.seat import Person, Seat
from game.sim.units import NOBODY
from net.security.rate_limits import TokenBucket

CHAT_PER_SECOND, CHAT_BURST = 1, 8
ADDRESS_CHAT_PER_SECOND, ADDRESS_CHAT_BURST = 3, 24  # so that rejoining earns no more lines


def say(seat: Seat, message: Say, address_limit: TokenBucket, now: float) -> None:
    room, fighter = seat.room, seat.fighter
    seat.active_at, seat.warned = room.match.now, False
    if not (seat.chat_limit.take(now) and address_limit.take(now)):
        seat.peer.send(Notice("You are chatting too fast; that line was not sent."))
    elif text := clean(message.text):
        team = fighter.team if fighter and message.team else 0
        said = Said(fighter.id if fighter else NOBODY, seat.name, text, bool(team), seat.speaker)
        for other in room.seats:
            if not team or (other.fighter and other.fighter.team == team):
                other.peer.send(said)
        log.info("%r in room %r said %r", seat.name, room.name, text)


def speaker_tag(person: Person, seats: list[Seat]) -> str:
    """Two players with one identity get different tags, so that muting one does not mute both."""
    taken = {seat.speaker for seat in seats}
    tags = (f"{person.identity[:8]}-{number}" for number in itertools.count())
    return next(tag for tag in tags if tag not in taken) if person.identity else ""
