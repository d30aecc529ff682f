"""A room that anyone may enter. It runs one match after another, and is filled up with bots."""

from game.messages import Notice
from game.server import log
from game.server.operations.config import Config
from game.server.rooms.room import Room
from game.server.rooms.seat import Person, Seat, tell
from game.server.rooms.votes import KICK_TIME, KickVote, MatchVote
from game.sim.catalogue import MatchSetup, Rotation
from game.sim.facts import Phase
from game.sim.match import Match
from net import Failure, Reason

_VOTED_OUT = "The players have voted you out of this room; you can come back in ten minutes."


class PublicRoom(Room):
    def __init__(
        self,
        name: str,
        config: Config,
        rotation: Rotation,
        choices: list[MatchSetup],
        seed: int | None,
        now: float,
    ) -> None:
        """`choices` are the matches that its players may vote for."""
        self._match_vote, self._kick_vote = MatchVote(rotation, choices, seed), KickVote()
        super().__init__(name, config, Match(self._match_vote, seed), seed, now)
        self._fill_with_bots()

    def check_entry(self, person: Person, private: bool, now: float) -> None:
        super().check_entry(person, private, now)
        if self.bans.shuts_out(person, now):
            raise Failure(Reason.KICKED, _VOTED_OUT)

    def vote(self, seat: Seat, candidate: int) -> None:
        self._state_is_stale |= self._match_vote.cast(seat, candidate)

    def kick(self, seat: Seat, target: Seat, now: float) -> None:
        if not self._kick_vote.may_vote(seat, self.match.now):
            seat.peer.send(Notice("Each address has one vote to kick a minute, after a minute in the room."))
            return
        votes, needed = self._kick_vote.cast(seat, target, self.seats, self.match.now)
        if votes < needed:
            self.tell_all(
                Notice(f"{seat.name} votes to kick {target.name} ({votes} of {needed}). Agree with /kick.")
            )
            return
        log.info("%r was voted out of room %r", target.name, self.name)
        self.ban(target, now + KICK_TIME)
        target.peer.close(Reason.KICKED, _VOTED_OUT)
        self.tell_all(Notice(f"{target.name} has been voted out."))

    def _phase_changed(self) -> None:
        if self.match.world.phase is Phase.RESULTS:
            self._match_vote.open()
            self._state_is_stale = True

    def _send_state(self, seats: list[Seat]) -> None:
        if (ballot := self._match_vote.ballot).candidates:
            tell(seats, ballot)

    def _welcome(self, seat: Seat, scripted: bool) -> None:
        self._send_state([seat])

    def _vacate(self, seat: Seat) -> None:
        super()._vacate(seat)
        self._match_vote.withdraw(seat)
