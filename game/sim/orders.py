"""All that a player or a bot can tell its fighter. `at` is the instant that an order is meant for."""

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


@message(2)
class Dash(Message):
    at: Instant
    x: Steps
    y: Steps


@message(3)
class Respawn(Message):
    at: Instant


Order = Walk | Attack | Dash | Respawn
