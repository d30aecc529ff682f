"""An in-memory network with a hand-advanced clock. The link simulator decides each packet's fate."""

import functools
import heapq
import itertools
import random
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from game.tools.link_simulator import LinkConditions, LinkSimulator
from net import Failure, Limits, NetManager, Reason
from net.identity import Identity
from net.protocol.server import ServerCore

STEP = 0.005  # seconds between looks at timers and streams


@functools.cache
def identity(name="server"):
    with tempfile.TemporaryDirectory() as folder:
        return Identity.load_or_create(Path(folder) / f"{name}.pem")


@dataclass
class Weather(LinkConditions):
    reading: bool = True  # whether the client takes what TCP has for it


@dataclass(eq=False)
class Line:
    """One TCP connection."""

    stream: object
    connection: object
    stranded: bool = False
    due: dict = field(default_factory=lambda: {"up": 0.0, "down": 0.0})
    shut: set = field(default_factory=set)


class Network:
    def __init__(self, seed=1):
        self.now = 1000.0
        self.dice = random.Random(seed)
        self.hosts = []
        self.server = None
        self.dead = set()  # addresses where nothing listens; every other one is the server's
        self.tickers = []  # called at every step
        self._agenda = []
        self._tickets = itertools.count()

    def clock(self):
        return self.now

    def serve(self, wire, handler, limits=None, name="server"):
        context = None if wire.plain else identity(name).context
        self.server = ServerCore(wire, handler, context, limits or Limits(), self.now)
        return self.server

    def client(self, wire, weather=None, ip="10.0.0.1", **options):
        host = Host(self, weather or Weather(), ip)
        host.net = NetManager(wire, clock=host.clock, shell=host.adopt, **options)
        self.hosts.append(host)
        return host

    def at(self, time, action):
        heapq.heappush(self._agenda, (time, next(self._tickets), action))

    def run(self, seconds):
        for _ in range(round(seconds / STEP)):
            self.step()

    def run_until(self, condition, seconds=30):
        """Returns how long it took."""
        start = self.now
        while not condition():
            assert self.now < start + seconds, "it did not happen in time"
            self.step()
        return self.now - start

    def step(self):
        end = self.now + STEP
        while self._agenda and self._agenda[0][0] <= end:
            time, _, action = heapq.heappop(self._agenda)
            self.now = max(self.now, time)
            action()
        self.now = end
        if self.server:
            self.server.advance(end)
            self.server.dirty.clear()
        for ticker in self.tickers:
            ticker()
        self.send_from_server()
        for host in self.hosts:
            host.step()

    def send_from_server(self):
        if self.server and self.server.datagrams:
            hosts = {host.address: host for host in self.hosts}
            for datagram, address in self.server.datagrams:
                if address in hosts:
                    hosts[address].carry_datagram("down", datagram)
            self.server.datagrams.clear()


class Host:
    """A client's machine, and the link between it and the server."""

    def __init__(self, network, weather, ip):
        self.network = network
        self.weather = weather
        self._link = LinkSimulator(weather, network.dice)
        self.address = ip, 50000 + 100 * len(network.hosts)
        self.net = self.core = None
        self.lines = []
        self.skew = 77.0  # no two machines' clocks agree
        self.suspended = False
        self.datagrams = []  # (way, bytes), as seen on the wire
        self._backlog = []

    def clock(self):
        return self.network.now + self.skew

    def adopt(self, core, lock, clock):
        self.core = core
        core.dice.seed(self.network.dice.random())
        core.send_datagram = lambda datagram: self.carry_datagram("up", datagram)
        return self

    def flush(self):
        for line in list(self.lines):
            self._pump(line)

    def wait(self, seconds):
        self.network.run_until(lambda: self.core.state == "disconnected", seconds)

    def cut(self):
        """Reset every TCP connection."""
        for line in self.lines:
            self.network.server.connection_lost(line.connection)
            self._end_for_client(line)
        self.lines.clear()

    def strand(self):
        for line in self.lines:
            line.stranded = True

    def rebind(self):
        self.address = self.address[0], self.address[1] + 1

    def step(self):
        core = self.core
        if core and not self.suspended:
            while self._backlog:
                self._backlog.pop(0)()
            if core.wants_connection(self.clock()):
                self._dial()
            core.advance(self.clock())
        self.flush()

    def carry_datagram(self, way, datagram):
        network, sender = self.network, self.address
        self.datagrams.append((way, datagram))

        def arrive():
            if way == "down":
                self._deliver(lambda: self.core.datagram_received(datagram, self.clock()))
            elif network.server:
                network.server.datagram_received(datagram, sender, network.now)
                network.send_from_server()

        for due in self._link.datagram_arrivals(network.now, way, len(datagram)):
            network.at(due, arrive)

    def _dial(self):
        network = self.network
        if network.server is None or self.weather.dark or str(self.core.address) in network.dead:
            reason = Reason.UNREACHABLE if self.weather.dark else Reason.NOT_LISTENING
            self.core.connection_lost(self.clock(), Failure(reason, "no way through"))
        else:
            stream = self.core.connection_made(self.clock())
            self.lines.append(Line(stream, network.server.connection_made(self.address[0], network.now)))

    def _pump(self, line):
        if line.stranded or self.weather.dark:
            return
        server = self.network.server
        ends = {
            "up": (line.stream, self.core.stream is not line.stream),
            "down": (line.connection.stream, line.connection.dead),
        }
        for way, (stream, closed) in ends.items():
            if way in line.shut or (way == "down" and not self.weather.reading):
                continue
            if data := bytes(stream.outgoing):
                stream.written(len(data))
                self._carry(line, way, functools.partial(self._bytes_arrive, server, line, way, data))
            if (closed or stream.finished) and not stream.outgoing:
                line.shut.add(way)
                if way == "up":
                    self._carry(line, way, lambda: server.connection_lost(line.connection))
                else:
                    self._carry(line, way, lambda: self._end_for_client(line))
        if len(line.shut) == 2:
            self.lines.remove(line)

    def _carry(self, line, way, arrive):
        line.due[way] = self._link.stream_arrival(self.network.now, line.due[way])
        self.network.at(line.due[way], arrive)

    def _bytes_arrive(self, server, line, way, data):
        def to_client():
            if self.core.stream is line.stream:
                self.core.stream_received(data, self.clock())

        if way == "up":
            server.stream_received(line.connection, data, self.network.now)
        else:
            self._deliver(to_client)

    def _end_for_client(self, line):
        self._deliver(lambda: self.core.stream is line.stream and self.core.connection_lost(self.clock()))

    def _deliver(self, action):
        if self.suspended or self._backlog:
            self._backlog.append(action)
        else:
            action()
