"""A public room's votes: on what to play next, and on removing a player."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator, Sequence

from game.messages.party import MOST_CANDIDATES, Ballot, Candidate
from game.server.rooms.seat import Seat
from game.sim.catalogue import MatchSetup, Rotation

FEWEST_KICK_VOTES = 3
KICK_VOTE_TIME = 60_000  # ms for which a vote counts
VOTING_AGE = 60_000  # ms in the room, so that nobody can call friends in to tip a vote
KICK_TIME = 600  # seconds for which a player who was voted out stays out


class MatchVote:
    """Yields a room's matches. They follow the rotation, unless the players vote for another."""

    def __init__(self, rotation: Rotation, choices: Sequence[MatchSetup], seed: int | None) -> None:
        self._turns = iter(rotation)
        self._setups = choices
        self._dice = random.Random(seed)
        self._candidates: list[MatchSetup] = []
        self._votes: dict[Seat, int] = {}

    def __iter__(self) -> Iterator[MatchSetup]:
        return self

    def __next__(self) -> MatchSetup:
        if not self._candidates:
            return next(self._turns)
        counts = Counter(self._votes.values())
        winner = self._candidates[max(range(len(self._candidates)), key=lambda index: counts[index])]
        self._candidates, self._votes = [], {}
        return winner

    @property
    def ballot(self) -> Ballot:
        counts = Counter(self._votes.values())
        setups = enumerate(self._candidates)
        return Ballot(tuple(Candidate(rules.name, arena.name, counts[n]) for n, (rules, arena) in setups))

    def open(self) -> None:
        """The rotation's own choice comes first, and wins a tie. The others have each mode in turn."""
        if len(self._setups) > 1:
            usual = next(self._turns)
            by_mode: dict[str, list[MatchSetup]] = {}
            for setup in self._dice.sample(self._setups, len(self._setups)):
                if setup != usual:
                    by_mode.setdefault(setup[0].text, []).append(setup)
            mixed = itertools.chain.from_iterable(itertools.zip_longest(*by_mode.values()))
            self._candidates = [usual, *filter(None, mixed)][:MOST_CANDIDATES]

    def cast(self, seat: Seat, candidate: int) -> bool:
        if counts := bool(seat.fighter) and 0 <= candidate < len(self._candidates):
            self._votes[seat] = candidate
        return counts

    def withdraw(self, seat: Seat) -> None:
        self._votes.pop(seat, None)


class KickVote:
    """An address has one vote, however many windows it opens. A kick needs three, and most of the players."""

    def __init__(self) -> None:
        self._votes: dict[str, tuple[Seat, int]] = {}  # against whom, and until when

    def may_vote(self, seat: Seat, now: int) -> bool:
        """One vote in a minute, so that nobody can fill the chat with them."""
        has_voted = now < self._votes.get(seat.person.origin, (None, 0))[1]
        return bool(seat.fighter) and now >= seat.seated_at + VOTING_AGE and not has_voted

    def cast(self, voter: Seat, target: Seat, seats: Sequence[Seat], now: int) -> tuple[int, int]:
        """Returns how many votes there are against `target`, and how many are needed."""
        voters = {
            seat.person.origin for seat in seats if seat.fighter and not seat.away and seat is not target
        }
        self._votes = {origin: vote for origin, vote in self._votes.items() if now < vote[1]}
        self._votes[voter.person.origin] = target, now + KICK_VOTE_TIME
        count = sum(origin in voters and vote[0] is target for origin, vote in self._votes.items())
        return count, max(FEWEST_KICK_VOTES, len(voters) // 2 + 1)
