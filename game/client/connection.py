"""What a Player needs of a server, whichever protocol it speaks."""

from abc import ABC, abstractmethod
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

from game.client.world import ClientWorld
from game.messages import Join, RoomInfo
from game.messages.party import Candidate
from game.sim.orders import Order
from net import Closed, Failed, Failure, Link, NetManager

if TYPE_CHECKING:
    from game.client.party import Party

CHAT_LINES = 200


@dataclass(frozen=True, slots=True, eq=False)
class ChatLine:
    name: str  # empty for a notice from the server
    text: str
    team: bool = False
    speaker: str = ""  # what a mute goes by: it outlasts a change of name


class Connection(ABC):
    address = ""  # of the server that was called last, which after a redirect is not the one that was typed
    unavailable: tuple[str, ...] = ()  # out of chat, names, encryption, resuming and rooms

    def __init__(self, net: NetManager, world: ClientWorld | None = None) -> None:
        self.net = net
        self.world = world or ClientWorld()
        self.failure: Failure | None = None
        self.server_name = ""
        self.rooms: list[RoomInfo] | None = None  # until the server has listed them
        self.hosted = False  # see `Rooms`
        self.room = ""
        self.party: Party | None = None
        self.candidates: tuple[Candidate, ...] = ()  # for the next match, as of the latest vote
        self.paused = False
        self.most_rewind = 0  # ms of lag that the server makes up for; 0 where that is not known
        self.lines: deque[ChatLine] = deque(maxlen=CHAT_LINES)
        net.add_listener(Failed, self._ended)
        net.add_listener(Closed, self._ended)

    @property
    def can_chat(self) -> bool:
        return "chat" not in self.unavailable

    @property
    def link(self) -> Link:
        return self.net.link

    @abstractmethod
    def join(self, request: Join) -> None: ...

    @abstractmethod
    def update(self) -> None:
        """Drain the queue, and advance `world` to now."""

    @abstractmethod
    def instant_for_order(self) -> int: ...

    @abstractmethod
    def give(self, order: Order) -> None:
        """Send an order that `world` has predicted. One `Answer` fact must come of it."""

    # These three do nothing where the server has no such thing.
    def list_rooms(self) -> None: ...  # noqa: B027

    def say(self, text: str, team: bool) -> None: ...  # noqa: B027

    def pause(self, paused: bool) -> None: ...  # noqa: B027

    @property
    def alternative(self) -> str | None:
        """The address of a server with the same rooms, once this one is lost."""
        return None

    def open_alternative(self, net: NetManager) -> "Connection":
        """Only if there is one."""
        raise NotImplementedError

    def close(self, wait: bool) -> None:
        self.net.close(wait)

    def _ended(self, event: Failed | Closed) -> None:
        self.failure = self.failure or event.failure
