"""What happened in a frame, for effects, sound and the HUD. Places are in units and angles in radians."""

from dataclasses import dataclass

from game.client.drawn import DrawnFighter
from game.sim.arena.grid import Pickup
from game.sim.facts import Phase
from game.sim.moves import Refusal


@dataclass(frozen=True, slots=True)
class Entered:
    fighter: DrawnFighter


@dataclass(frozen=True, slots=True)
class Left:
    fighter: DrawnFighter


@dataclass(frozen=True, slots=True)
class Spawned:
    fighter: DrawnFighter


@dataclass(frozen=True, slots=True)
class WindUp:
    """Only under rules with a wind-up. `Attack` follows."""

    fighter: DrawnFighter
    angle: float


@dataclass(frozen=True, slots=True)
class Attack:
    """A shock wave leaves a fighter."""

    fighter: DrawnFighter
    angle: float
    reach: float
    piercing: bool


@dataclass(frozen=True, slots=True)
class Dash:
    fighter: DrawnFighter
    x: float  # where it will end
    y: float


@dataclass(frozen=True, slots=True)
class Hit:
    fighter: DrawnFighter
    by: DrawnFighter | None  # None for the ring
    damage: int  # 0 on a shield


@dataclass(frozen=True, slots=True)
class KnockOut:
    """Follows the `Hit` that caused it."""

    fighter: DrawnFighter
    by: DrawnFighter | None


@dataclass(frozen=True, slots=True)
class PickedUp:
    fighter: DrawnFighter
    pickup: Pickup


@dataclass(frozen=True, slots=True)
class PhaseChanged:
    phase: Phase


@dataclass(frozen=True, slots=True)
class Ordered:
    """The player's own walk, to this point."""

    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Refused:
    """The player's own order."""

    reason: Refusal


Event = (
    Entered
    | Left
    | Spawned
    | WindUp
    | Attack
    | Dash
    | Hit
    | KnockOut
    | PickedUp
    | PhaseChanged
    | Ordered
    | Refused
)
