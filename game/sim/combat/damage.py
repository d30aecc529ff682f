"""The fact that a loss of health leads to."""

from game.sim.facts import Cause, Hurt, KnockedOut
from game.sim.fighter import Fighter


def damage(victim: Fighter, by: int, amount: int, at: int, cause: Cause = Cause.OTHER) -> Hurt | KnockedOut:
    if amount < victim.hp:
        return Hurt(at, victim.id, by, victim.hp - amount, cause)
    return KnockedOut(at, victim.id, by, cause)
