"""The messages that `net` exchanges for itself. Applications never see them."""

from typing import Annotated

from net.errors import Reason
from net.wires.schema import Message, Range, Registry, Size, message

FIRST_ID = 240
LONGEST_SENTENCE = 400

Count = Annotated[int, Range(0, 2**63 - 1)]
Seconds = Annotated[float, Range(-1e12, 1e12)]  # on the sender's clock, whose zero is arbitrary
Key = Annotated[bytes, Size(16, 16)]


@message(240)
class Hello(Message):
    version: Count  # again, since the greeting is not protected


@message(241)
class Resume(Message):
    version: Count
    token: Annotated[bytes, Size(64)]
    received: Count


@message(242)
class Welcome(Message):
    version: Count
    token: Annotated[bytes, Size(64)]
    received: Count
    label: Annotated[bytes, Size(4, 4)]  # opens each of the client's datagrams
    client_key: Key
    server_key: Key
    time: Seconds


@message(243)
class Bye(Message):
    reason: Reason
    sentence: Annotated[str, Size(LONGEST_SENTENCE)]


@message(244)
class Route(Message):
    """The client's choice of channel for unreliable messages, in both directions."""

    udp: bool


@message(245, reliable=False)
class Heartbeat(Message):
    time: Seconds
    echo: Seconds  # the last `time` heard from the peer, plus how long ago it was heard
    sent: Count  # reliable messages, since the session began
    received: Count
    loss: Annotated[int, Range(0, 1000)]  # of the peer's recent datagrams, in thousandths
    nonce: Annotated[bytes, Size(8)] = b""  # from a server: 8 bytes to send back at once, in a Probe
    padding: bytes = b""  # see path_mtu.py


@message(246, reliable=False)
class Fragment(Message):
    id: Count
    index: Count
    count: Count
    total: Count
    data: bytes


@message(247, reliable=False)
class Probe(Message):
    """Sent to a client's new address and echoed from it, since a datagram's sender can be forged.

    It also carries the nonce of a server's Heartbeat back.
    """

    nonce: Annotated[bytes, Size(8, 8)]


Control = Hello | Resume | Welcome | Bye | Route | Heartbeat | Fragment | Probe
CONTROL = Registry(Control)
