"""Health comes back to a fighter who has neither attacked nor been hit lately, so retreat is a choice."""

from typing import TYPE_CHECKING

from game.sim.units import NOBODY, milliseconds

if TYPE_CHECKING:
    from game.sim.match import Match

INTERVAL = 500  # ms


def regenerate(match: "Match") -> None:
    """A timer for the fight, which sets itself again."""
    rules, now = match.world.rules, match.now
    match.schedule_in_phase(now + INTERVAL, regenerate)
    calm_since = now - milliseconds(rules.regeneration_delay)
    for fighter in match.world.contestants:
        if fighter.hp and fighter.wounds and match.last_in_combat.get(fighter.id, 0) <= calm_since:
            amount = max(round(fighter.character.health * rules.regeneration * INTERVAL / 1000), 1)
            match.impacts.heal(fighter, NOBODY, amount)
