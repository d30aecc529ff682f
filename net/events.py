"""A client's states, and the events that its listeners can ask for besides messages."""

from dataclasses import dataclass
from enum import StrEnum

from net.errors import Failure


class State(StrEnum):
    DISCONNECTED = "disconnected"
    CONNECTING = "connecting"
    CONNECTED = "connected"
    RECONNECTING = "reconnecting"
    CLOSING = "closing"


@dataclass(frozen=True)
class StateChanged:
    old: State
    new: State


@dataclass(frozen=True)
class Connected:
    resumed: bool


@dataclass(frozen=True)
class Failed:
    """The connection never came up."""

    failure: Failure


@dataclass(frozen=True)
class Closed:
    """The connection is over. `failure` is None if this end closed it."""

    failure: Failure | None
