"""What knocked a fighter out, for the kill feed and the knock-out card."""

from typing import NamedTuple

from game.client import events
from game.common.phrases import N_
from game.sim.arena.grid import Arena
from game.sim.combat.characters import Ability, Arc, Area, Movement, Projectile
from game.sim.facts import Cause
from game.view.art.ability_icons import icon_name
from game.view.input.bindings import ACTION_NAMES, SLOT_ACTIONS
from game.view.terrain.pits import Depth, depth_under
from game.view.text.language import _
from game.view.text.names import described

_ANSWERS: dict[type, str] = {
    Projectile: N_("Step aside, or guard just in time to send it back."),
    Arc: N_("Guard just before it lands to stun the attacker."),
    Area: N_("No guard stops it. Leave the marked ground."),
    Movement: N_("Step aside, then strike while they recover."),
}
_KEEP_CLEAR = N_("Keep your back away from a striped edge.")
# By its icon: what is to blame if no fighter is, what happened, and the answer.
_TERRAIN: dict[str, tuple[str, str, str]] = {
    Depth.VOID: (N_("A long drop"), N_("Over the edge"), _KEEP_CLEAR),
    Depth.WATER: (N_("Deep water"), N_("Into deep water"), _KEEP_CLEAR),
    Depth.MOLTEN: (N_("Molten metal"), N_("Into molten metal"), _KEEP_CLEAR),
    "blast": (
        N_("A powder keg"),
        N_("Caught in a keg's blast"),
        N_("Leave the ring, or dash as it explodes."),
    ),
    "fire": (N_("A fire vent"), N_("Burnt on a vent"), N_("Step off a vent when it glows.")),
}


class Move(NamedTuple):
    icon: str = "attack"
    name: str = ""  # empty where there is no more to say than who did it
    answer: str = ""  # what to do about it next time
    culprit: str = ""  # the terrain that did it, if any did


def is_the_ring(event: events.KnockOut, has_ring: bool) -> bool:
    """A projectile whose owner has left has no attacker either, but it has a cause."""
    return has_ring and not event.by and event.cause is Cause.OTHER


def fatal_move(event: events.KnockOut, arena: Arena) -> Move:
    icons = {Cause.FALL: depth_under(arena, event.fighter), Cause.BLAST: "blast", Cause.FIRE: "fire"}
    if icon := icons.get(event.cause):
        culprit, name, answer = map(_, _TERRAIN[icon])
        return Move(icon, name, answer, culprit)
    if event.cause is Cause.DEFLECTION:
        return Move("parry", _("A projectile sent back"), _("It can be dodged or parried like any other."))
    if event.by and event.cause <= Cause.SPECIAL:
        ability = event.by.state.character.ability(event.cause)
        if ability and not ability.ray:
            name = described(ability.name) or _(ACTION_NAMES[SLOT_ACTIONS[event.cause]])
            return Move(icon_name(ability), name, _answer(ability))
    return Move()


def _answer(ability: Ability) -> str:
    part = max(ability.parts, key=lambda part: part.damage)
    if part.grab:
        return _("A grab beats a guard. Dash away from it.")
    return _(_ANSWERS[type(part)]) if type(part) in _ANSWERS else ""
