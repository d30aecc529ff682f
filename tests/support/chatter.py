"""A tiny application for testing `net` on its own."""

from collections import defaultdict
from typing import Annotated

from net import Closed, Connected, Failed, Handler, Message, Range, Registry, StateChanged, Wire, message
from tests.support.network import Network, Weather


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


class Pair:
    """A client and a server, joined by the in-memory network."""

    def __init__(self, weather=None, limits=None, seed=1, echo=True, **options):
        self.network = Network(seed)
        self.handler = Recorder(echo)
        self.server = self.network.serve(WIRE, self.handler, limits)
        self.run, self.run_until = self.network.run, self.network.run_until
        self.host, self.heard = self.connect(weather, **options)
        self.net, self.weather = self.host.net, self.host.weather
        self.run_until(lambda: self.heard[Connected])
        self.run(2)
        self.peer = self.handler.peers[0]

    def connect(self, weather=None, **options):
        host = self.network.client(WIRE, weather or Weather(rtt=0.05), **options)
        heard = listen(host.net)
        self.network.tickers.append(host.net.update)
        host.net.connect("server")
        return host, heard

    def blip_comes_back(self):
        self.heard[Blip].clear()
        self.net.send(Blip(1))
        self.run(0.2)
        return bool(self.heard[Blip])
