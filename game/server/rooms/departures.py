"""Who has left a room lately, so that coming back neither costs nor gains anything.

Anyone can make a new identity, so an identity is trusted only to give a player their own fighter back.
Damage and the wait to respawn, which a cheat would like to lose, also follow the name and the address.
"""

from dataclasses import dataclass, replace

from game.messages import Join
from game.server.rooms.seat import Person
from game.sim.fighter import Fighter
from game.sim.match import Match
from game.sim.rules_file import character_key

MOST_REMEMBERED = 256
REMEMBERED_TIME = 600_000  # ms


@dataclass(frozen=True, slots=True, eq=False)
class _Departure:
    person: Person
    fighter: Fighter
    at: int

    def is_related_to(self, person: Person) -> bool:
        same_player = self.person.origin == person.origin and self.person.shares_name(person)
        return same_player or self.person.shares_identity(person)


class Departures:
    def __init__(self, match: Match) -> None:
        self._match = match
        self._recent: list[_Departure] = []  # the latest first

    def add(self, person: Person, fighter: Fighter) -> None:
        """`fighter` must be in the roster's `absent`."""
        self._recent.insert(0, _Departure(person, fighter, self._match.now))
        self._forget_old()

    def knows(self, person: Person) -> bool:
        return any(person.shares_identity(left.person) for left in self._recent)

    def enter(self, person: Person, name: str, request: Join) -> Fighter:
        """Bring back the person's fighter, or enter a new one."""
        self._forget_old()
        look, colour, character = request.look, request.colour, character_key(request.character)
        related = [left for left in self._recent if left.is_related_to(person)]
        own = [left for left in related if person.shares_identity(left.person)]
        if not own:
            like = related[0].fighter if related else self._housemates_wait(person)
            return self._match.roster.enter(name, look, colour, like=like, character=character)
        left = max(own, key=lambda left: (person.shares_name(left.person), left.fighter.score))
        self._recent.remove(left)
        # A spare fighter that was parked earlier must be no way round the damage of one that left later.
        later = [other.fighter for other in related if other.at >= left.at and other.fighter.track]
        fighter = left.fighter
        is_unhurt = fighter.hp == fighter.character.health  # or a knock-out would be a way to heal
        worst = min(
            (f for f in later if f.hp or is_unhurt or f is fighter), key=lambda f: f.hp, default=fighter
        )
        fighter.hp, fighter.died_at, fighter.track = min(worst.hp, fighter.hp), worst.died_at, worst.track
        fighter.name, fighter.look, fighter.colour, fighter.orders = name, look, colour, 0
        fighter.choice = character
        return self._match.roster.come_back(fighter)

    def _housemates_wait(self, person: Person) -> Fighter | None:
        """Another name from a damaged fighter's address may be a housemate, so it inherits no damage.
        It only waits as if that fighter had been knocked out on leaving."""
        for left in self._recent:
            if left.person.origin == person.origin and left.fighter.hp < left.fighter.character.health:
                died_at = left.at if left.fighter.hp else left.fighter.died_at
                return replace(left.fighter, hp=0, team=0, died_at=died_at)
        return None

    def _forget_old(self) -> None:
        recent = self._recent
        while recent and (len(recent) > MOST_REMEMBERED or recent[-1].at < self._match.now - REMEMBERED_TIME):
            del self._match.roster.absent[recent.pop().fighter.id]
