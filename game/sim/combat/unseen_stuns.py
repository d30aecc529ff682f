"""A defence that was in time on the player's screen works, even if a stun was already on its way there.

The server has stunned the fighter, so it can neither move it nor raise its guard. It lets attacks pass
through instead, for as long as the player is still shown dashing or parrying. A bot has no such delay.
"""

from typing import TYPE_CHECKING

from game.sim.combat import guard
from game.sim.combat.lag_compensation import known_at
from game.sim.facts import Affected
from game.sim.fighter import Fighter
from game.sim.orders import Dash, Guard, Order
from game.sim.units import milliseconds

if TYPE_CHECKING:
    from game.sim.referee import Referee


def honour_order(referee: "Referee", fighter: Fighter, order: Order) -> None:
    """For an order that cannot be carried out now."""
    rules, now = referee.world.rules, referee.now
    if type(order) is Dash and rules.dash_distance and fighter.dash_ready <= now:
        _spare(referee, fighter, now + milliseconds(rules.dodge_time))
    elif type(order) is Guard and not order.lower and guard.ready_at(fighter, now, rules) <= now:
        _spare(referee, fighter, now + milliseconds(rules.parry_time))


def honour_parry(referee: "Referee", fighter: Fighter) -> None:
    """For a fighter whose guard a stun has just cut short."""
    start, end = fighter.effects.get("guard", (0, 0))
    if end == referee.now:
        _spare(referee, fighter, start + milliseconds(referee.world.rules.parry_time))


def _spare(referee: "Referee", fighter: Fighter, until: int) -> None:
    now = referee.now
    if fighter.hp and fighter.is_under("stun", now) and not fighter.is_under("dodge", now):
        until = min(until, known_at(fighter.effects["stun"][0], fighter.lag))
        if until > now:
            referee.record(Affected(now, fighter.id, "dodge", until))
