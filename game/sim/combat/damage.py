"""The fact that a loss of health leads to."""

from game.sim.facts import Hurt, KnockedOut
from game.sim.fighter import Fighter


def damage(victim: Fighter, by: int, amount: int, at: int) -> Hurt | KnockedOut:
    return (
        Hurt(at, victim.id, by, victim.hp - amount) if amount < victim.hp else KnockedOut(at, victim.id, by)
    )
