"""Times round trips to a server, by its answers to heartbeats."""

import time

from game.client.book.probe import check_silent
from game.client.player import known_hosts
from net import Failure, NetManager, Reason, State, Wire
from net.json_wire import json_wire

_SECONDS = 1.5  # a new link sends ten heartbeats a second for this long


def ping(wire: Wire, address: str, udp: bool) -> list[float]:
    """Round trips in seconds, on one channel. Raises Failure."""
    with NetManager(wire, known_hosts(), udp=udp) as net:
        net.connect(address)
        while net.state is State.CONNECTING:
            net.update(wait=0.05)
        deadline = time.monotonic() + _SECONDS
        while time.monotonic() < deadline and not net.failure:
            net.update(wait=0.05)
        if net.failure:
            raise net.failure
        return net.round_trips if udp == (net.link.transport == "udp") else []


def ping_json(address: str) -> list[float]:
    """The same, for a server of the book's JSON framework."""
    check_silent(address)
    if trips := ping(json_wire(interval=0.1), address, udp=False):
        return trips
    raise Failure(Reason.OTHER_PROTOCOL, f"{address} sent no MsgPong; check that it is the JSON framework.")
