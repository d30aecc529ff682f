"""All that a player or a bot can tell its fighter. `at` is the instant that an order is meant for."""

from game.sim.combat.characters import Label, Slot
from game.sim.units import Instant, Path, Steps
from net.wires.schema import Message, message


@message(0)
class Walk(Message):
    at: Instant
    path: Path  # empty to stop


@message(1)
class Attack(Message):
    at: Instant
    x: Steps
    y: Steps
    seen: Instant  # the instant at which the attacker saw the others
    slot: Slot = Slot.ATTACK


@message(2)
class Dash(Message):
    at: Instant
    x: Steps
    y: Steps


@message(3)
class Respawn(Message):
    at: Instant


@message(4)
class Guard(Message):
    """Raises the guard toward a point for a moment, or keeps it up."""

    at: Instant
    x: Steps
    y: Steps
    lower: bool = False


@message(5)
class Choose(Message):
    """The character to be from the next spawn on, or at once during a countdown."""

    at: Instant
    character: Label


@message(7)
class Throw(Message):
    """Throws what the fighter carries toward a point, or passes it to an ally who is near that."""

    at: Instant
    x: Steps
    y: Steps


Order = Walk | Attack | Dash | Respawn | Guard | Choose | Throw
