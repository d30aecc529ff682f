"""What happened in a frame, for effects, sound and the HUD. Places are in units and angles in radians."""

import math
from dataclasses import dataclass

from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnHazard, DrawnProjectile
from game.sim.arena.grid import Pickup
from game.sim.combat.characters import Ability, Slot
from game.sim.facts import Cause, Phase
from game.sim.motion import Leg
from game.sim.moves import Refusal

_SHORTEST_LAUNCH = 4  # units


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
    """The click. `Attack` follows, unless the fighter is interrupted."""

    fighter: DrawnFighter
    angle: float
    ability: Ability | None = None  # None for the ray of a version 1 rule set
    slot: Slot = Slot.ATTACK


@dataclass(frozen=True, slots=True)
class Attack:
    """An attack, skill or special leaves a fighter."""

    fighter: DrawnFighter
    angle: float
    reach: float
    piercing: bool
    ability: Ability | None = None
    slot: Slot = Slot.ATTACK


@dataclass(frozen=True, slots=True)
class Struck:
    """A blow or an area strikes, whether or not it finds anyone."""

    hazard: DrawnHazard


@dataclass(frozen=True, slots=True)
class Landed:
    """A projectile has hit something, or flown its range."""

    hazard: DrawnProjectile


@dataclass(frozen=True, slots=True)
class Guard:
    fighter: DrawnFighter


@dataclass(frozen=True, slots=True)
class Blocked:
    fighter: DrawnFighter
    by: DrawnFighter | None  # the attacker, as in the next two


@dataclass(frozen=True, slots=True)
class Parried:
    fighter: DrawnFighter
    by: DrawnFighter | None


@dataclass(frozen=True, slots=True)
class Dodged:
    fighter: DrawnFighter
    by: DrawnFighter | None


@dataclass(frozen=True, slots=True)
class Stunned:
    fighter: DrawnFighter


@dataclass(frozen=True, slots=True)
class Slammed:
    """Thrown into a wall, which it reaches at (x, y) in so many seconds."""

    fighter: DrawnFighter
    x: float
    y: float
    seconds: float


@dataclass(frozen=True, slots=True)
class Launched:
    """Thrown far, in a mode without health."""

    fighter: DrawnFighter
    angle: float
    distance: float


def launch(fighter: DrawnFighter, flight: Leg) -> list[Launched]:
    """Nothing for a short knock-back."""
    dx, dy = flight.x1 - flight.x0, flight.y1 - flight.y0
    distance = math.hypot(dx, dy)
    return [Launched(fighter, math.atan2(dy, dx), distance)] if distance >= _SHORTEST_LAUNCH else []


@dataclass(frozen=True, slots=True)
class Healed:
    fighter: DrawnFighter
    by: DrawnFighter | None  # None for resting
    amount: int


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
    cause: Cause = Cause.OTHER


@dataclass(frozen=True, slots=True)
class KnockOut:
    """Follows the `Hit` that caused it, in a mode with health."""

    fighter: DrawnFighter
    by: DrawnFighter | None
    cause: Cause = Cause.OTHER


@dataclass(frozen=True, slots=True)
class PickedUp:
    fighter: DrawnFighter
    pickup: Pickup


@dataclass(frozen=True, slots=True)
class Sprung:
    fighter: DrawnFighter
    x: float  # where it will land
    y: float


@dataclass(frozen=True, slots=True)
class Threw:
    """What the fighter carried is on its way to `receiver`, or without one to (x, y)."""

    fighter: DrawnFighter
    x: float
    y: float
    receiver: DrawnFighter | None


@dataclass(frozen=True, slots=True)
class TileChanged:
    """A prop has broken, exploded or come back, or ground has crumbled. These are the tile's two marks."""

    x: float
    y: float
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class KegLit:
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class Announced:
    """News of the mode's own, or "sudden-death"."""

    what: str
    by: DrawnFighter | None = None
    number: int = 0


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
    | Struck
    | Landed
    | Guard
    | Blocked
    | Parried
    | Dodged
    | Stunned
    | Slammed
    | Launched
    | Healed
    | Dash
    | Hit
    | KnockOut
    | PickedUp
    | Sprung
    | Threw
    | TileChanged
    | KegLit
    | Announced
    | PhaseChanged
    | Ordered
    | Refused
)
