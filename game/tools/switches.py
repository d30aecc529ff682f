"""What the netcode lesson can turn off. This stands apart, so that reading the command line loads no more."""

from enum import StrEnum, auto


class Switch(StrEnum):
    PREDICTION = auto()
    RECONCILIATION = auto()
    INTERPOLATION = auto()
    LAG_COMPENSATION = "lag-compensation"
    GHOSTS = auto()
    UDP = auto()
    CABLE = auto()  # off is an outage, of which neither end is told


# Dropping UDP is an outage too, until TCP takes over.
AGAINST_BOTS_ONLY = frozenset({Switch.INTERPOLATION, Switch.GHOSTS, Switch.UDP, Switch.CABLE})
