"""A defence that was in time on the player's screen works, even if a stun was already on its way there.

The server has stunned the fighter, so it can neither move it nor raise its guard. It lets attacks pass
through instead, for as long as the player is still shown dashing, leaping or parrying (`unseen_moves`).
A bot has no such delay.
"""

import functools
from typing import TYPE_CHECKING

from game.sim.combat.lag_compensation import known_at
from game.sim.facts import Affected
from game.sim.fighter import Fighter
from game.sim.units import milliseconds

if TYPE_CHECKING:
    from game.sim.referee import Referee


def honour_defences(referee: "Referee", fighter: Fighter) -> None:
    """Call after a stun, and for each order that it holds back."""
    now, world = referee.now, referee.world
    if not (fighter.hp and fighter.is_under("stun", now) and world.fighters.get(fighter.id) is fighter):
        return
    drawn = referee.impacts.unseen_moves.as_drawn(fighter, now)
    raised, lowered = drawn.effects.get("guard", (0, 0))
    parry = raised, min(lowered, raised + milliseconds(world.rules.parry_time))
    for start, end in drawn.effects.get("dodge", (0, 0)), parry:
        start = max(start, fighter.ends("dodge"), now)
        end = min(end, known_at(fighter.effects["stun"][0], fighter.lag))
        if now == start < end:
            referee.record(Affected(now, fighter.id, "dodge", end))
        elif start < end:
            referee.schedule(start, functools.partial(honour_defences, referee), fighter)
