"""A tiny application for testing `net` on its own."""

from collections import defaultdict
from typing import Annotated

from net import Closed, Connected, Failed, Handler, Message, Range, Registry, StateChanged, Wire, message


@message(0)
class Note(Message):
    number: Annotated[int, Range(0, 10**9)]
    data: bytes = b""


@message(1, reliable=False)
class Blip(Message):
    number: Annotated[int, Range(0, 10**9)]
    data: bytes = b""


WIRE = Wire(Registry(Note, Blip), "chatter", 3)


class Recorder(Handler):
    def __init__(self, echo=True):
        self.echo = echo
        self.peers = []
        self.messages = []
        self.calls = []

    def joined(self, peer):
        self.peers.append(peer)
        self.calls.append("joined")

    def received(self, peer, message):
        self.messages.append(message)
        if self.echo:
            peer.send(message)

    def timed_out(self, peer):
        self.calls.append("timed out")

    def resumed(self, peer):
        self.calls.append("resumed")

    def left(self, peer):
        self.calls.append(f"left: {peer.ended}")


def listen(net):
    """All that a NetManager hears, by type."""
    heard = defaultdict(list)
    for kind in (Note, Blip, Connected, Failed, Closed, StateChanged):
        net.add_listener(kind, heard[kind].append)
    return heard


def numbers(messages):
    return [message.number for message in messages]
