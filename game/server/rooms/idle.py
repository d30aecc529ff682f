"""Idle (AFK) players are warned, and lose their seat only when a newcomer needs it."""

from game.messages import Notice
from game.server.rooms.seat import Seat

CHECK_INTERVAL = 2000  # ms between a room's checks of its players
IDLE_WARNING, IDLE_LIMIT = 75_000, 90_000  # ms without an order or a chat line
_WAITING_GRACE = 30_000  # ms; someone who was active this lately is not idle while out for the round


def check_idle(seat: Seat, now: int, out_for_round: bool, seat_is_wanted: bool) -> None:
    idle_time = now - seat.active_at
    if out_for_round and idle_time < _WAITING_GRACE:
        seat.active_at = min(seat.active_at + CHECK_INTERVAL, now)
    elif idle_time >= IDLE_WARNING and seat_is_wanted and not seat.warned:
        seat.warned = True
        seat.active_at = max(seat.active_at, now - IDLE_WARNING - 2 * CHECK_INTERVAL)  # leaves time to react
        seat.peer.send(Notice("You are idle. Move, or a newcomer may get your seat when the room is full."))


def longest_idle(seats: list[Seat], now: int) -> Seat | None:
    """The player who would give way to a newcomer."""
    warned = (seat for seat in seats if seat.fighter and seat.warned and not seat.away)
    seat = min(warned, key=lambda seat: seat.active_at, default=None)
    return seat if seat and now >= seat.active_at + IDLE_LIMIT else None
