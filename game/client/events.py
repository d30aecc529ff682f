"""What happened in a frame, for effects, sound and the HUD. Places are in units and angles in radians."""

import math

import msgspec

from game.client.drawn import DrawnFighter
from game.client.drawn_hazards import DrawnHazard, DrawnProjectile
from game.sim.arena.grid import Pickup
from game.sim.combat.characters import Ability, Slot
from game.sim.facts import Cause, Phase
from game.sim.motion import Leg
from game.sim.moves import Refusal

_SHORTEST_LAUNCH = 4  # units


class Event(msgspec.Struct, frozen=True):
    pass


class Entered(Event, frozen=True):
    fighter: DrawnFighter


class Left(Event, frozen=True):
    fighter: DrawnFighter


class Spawned(Event, frozen=True):
    fighter: DrawnFighter


class WindUp(Event, frozen=True):
    """The click. `Attack` follows, unless the fighter is interrupted."""

    fighter: DrawnFighter
    angle: float
    ability: Ability | None = None  # None for the ray of a version 1 rule set
    slot: Slot = Slot.ATTACK


class Attack(Event, frozen=True):
    """An attack, skill or special leaves a fighter."""

    fighter: DrawnFighter
    angle: float
    reach: float
    piercing: bool
    ability: Ability | None = None
    slot: Slot = Slot.ATTACK


class Struck(Event, frozen=True):
    """A blow or an area strikes, whether or not it finds anyone."""

    hazard: DrawnHazard


class Landed(Event, frozen=True):
    """A projectile has hit something, or flown its range."""

    hazard: DrawnProjectile


class Guard(Event, frozen=True):
    fighter: DrawnFighter


class Blocked(Event, frozen=True):
    fighter: DrawnFighter
    by: DrawnFighter | None  # the attacker, as in the next two


class Parried(Event, frozen=True):
    fighter: DrawnFighter
    by: DrawnFighter | None


class Dodged(Event, frozen=True):
    fighter: DrawnFighter
    by: DrawnFighter | None


class Stunned(Event, frozen=True):
    fighter: DrawnFighter


class Slammed(Event, frozen=True):
    """Thrown into a wall, which it reaches at (x, y) in so many seconds."""

    fighter: DrawnFighter
    x: float
    y: float
    seconds: float


class Launched(Event, frozen=True):
    """Thrown far, in a mode without health."""

    fighter: DrawnFighter
    angle: float
    distance: float


def launch(fighter: DrawnFighter, flight: Leg) -> list[Launched]:
    """Nothing for a short knock-back."""
    dx, dy = flight.x1 - flight.x0, flight.y1 - flight.y0
    distance = math.hypot(dx, dy)
    return [Launched(fighter, math.atan2(dy, dx), distance)] if distance >= _SHORTEST_LAUNCH else []


class Healed(Event, frozen=True):
    fighter: DrawnFighter
    by: DrawnFighter | None  # None for resting
    amount: int


class Dash(Event, frozen=True):
    fighter: DrawnFighter
    x: float  # where it will end
    y: float


class Hit(Event, frozen=True):
    fighter: DrawnFighter
    by: DrawnFighter | None  # None for the ring
    damage: int  # 0 on a shield
    cause: Cause = Cause.OTHER


class KnockOut(Event, frozen=True):
    """Follows the `Hit` that caused it, in a mode with health."""

    fighter: DrawnFighter
    by: DrawnFighter | None
    cause: Cause = Cause.OTHER


class PickedUp(Event, frozen=True):
    fighter: DrawnFighter
    pickup: Pickup


class Sprung(Event, frozen=True):
    fighter: DrawnFighter
    x: float  # where it will land
    y: float


class Threw(Event, frozen=True):
    """What the fighter carried is on its way to `receiver`, or without one to (x, y)."""

    fighter: DrawnFighter
    x: float
    y: float
    receiver: DrawnFighter | None


class TileChanged(Event, frozen=True):
    """A prop has broken, exploded or come back, or ground has crumbled. These are the tile's two marks."""

    x: float
    y: float
    before: str
    after: str


class KegLit(Event, frozen=True):
    x: float
    y: float


class Announced(Event, frozen=True):
    """News of the mode's own, or "sudden-death"."""

    what: str
    by: DrawnFighter | None = None
    number: int = 0


class PhaseChanged(Event, frozen=True):
    phase: Phase


class Ordered(Event, frozen=True):
    """The player's own walk, to this point."""

    x: float
    y: float


class Refused(Event, frozen=True):
    """The player's own order."""

    reason: Refusal
