"""An in-memory network with a hand-advanced clock. The link simulator decides each packet's fate."""

import functools
import heapq
import itertools
import random
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from game.tools.link_simulator import LinkConditions, LinkSimulator, Way
from net import Handler, Limits, NetManager, Wire
from net.identity import Identity
from net.protocol.client import ClientCore
from net.protocol.server import ServerCore, TcpConnection
from net.protocol.stream import Stream
from net.security.trust import Trust

STEP = 0.005  # seconds between looks at timers and streams

Action = Callable[[], object]


@functools.cache
def identity(name: str = "server") -> Identity:
    with tempfile.TemporaryDirectory() as folder:
        return Identity.load_or_create(Path(folder) / f"{name}.pem")


@dataclass(eq=False)
class Line:
    """One TCP connection."""

    stream: Stream
    connection: TcpConnection
    due: dict[Way, float] = field(default_factory=lambda: {"up": 0.0, "down": 0.0})
    shut: set[Way] = field(default_factory=set)


class Network:
    server: ServerCore

    def __init__(self, seed: int = 1) -> None:
        self.now = 1000.0
        self.dice = random.Random(seed)
        self.hosts: list[Host] = []
        self.tickers: list[Action] = []  # called at every step
        self._agenda: list[tuple[float, int, Action]] = []
        self._tickets = itertools.count()

    def clock(self) -> float:
        return self.now

    def serve(
        self, wire: Wire, handler: Handler, limits: Limits | None = None, name: str = "server"
    ) -> ServerCore:
        context = None if wire.plain else identity(name).context
        self.server = ServerCore(wire, handler, context, limits or Limits(), self.now)
        return self.server

    def at(self, time: float, action: Action) -> None:
        heapq.heappush(self._agenda, (time, next(self._tickets), action))

    def run(self, seconds: float) -> None:
        for _ in range(round(seconds / STEP)):
            self.step()

    def run_until(self, condition: Action, seconds: float = 30) -> float:
        """Returns how long it took. Raises TimeoutError."""
        start = self.now
        while not condition():
            if self.now >= start + seconds:
                raise TimeoutError("it did not happen in time")
            self.step()
        return self.now - start

    def step(self) -> None:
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

    def send_from_server(self) -> None:
        if self.server and self.server.datagrams:
            hosts = {host.address: host for host in self.hosts}
            for datagram, address in self.server.datagrams:
                if address in hosts:
                    hosts[address].carry_datagram("down", datagram)
            self.server.datagrams.clear()


class Host:
    """A client's machine, and the link between it and the server."""

    core: ClientCore  # once `net` has begun to connect

    def __init__(
        self, network: Network, wire: Wire, weather: LinkConditions, ip: str, **options: Any
    ) -> None:
        """`options` are those of its NetManager."""
        self.network = network
        self.weather = weather
        self.address = ip, 50000 + 100 * len(network.hosts)
        self.lines: list[Line] = []
        self.skew = 77.0  # no two machines' clocks agree
        self.net = NetManager(wire, clock=self.clock, shell=self._adopt, **options)
        self._link = LinkSimulator(weather, network.dice)
        network.hosts.append(self)

    def clock(self) -> float:
        return self.network.now + self.skew

    def flush(self) -> None:
        for line in list(self.lines):
            self._pump(line)

    def wait(self, seconds: float) -> None:
        self.network.run_until(lambda: self.core.state == "disconnected", seconds)

    def step(self) -> None:
        if self.core.wants_connection(self.clock()):
            self._dial()
        self.core.advance(self.clock())
        self.flush()

    def carry_datagram(self, way: Way, datagram: bytes) -> None:
        network, sender = self.network, self.address

        def arrive() -> None:
            if way == "down":
                self._deliver(lambda: self.core.datagram_received(datagram, self.clock()))
            elif network.server:
                network.server.datagram_received(datagram, sender, network.now)
                network.send_from_server()

        for due in self._link.datagram_arrivals(network.now, way, len(datagram)):
            network.at(due, arrive)

    def _adopt(self, core: ClientCore, trust: Trust, *_: object) -> Self:
        self.core, self._trust = core, trust
        core.dice.seed(self.network.dice.random())
        core.send_datagram = lambda datagram: self.carry_datagram("up", datagram)
        return self

    def _dial(self) -> None:
        network, stream = self.network, self.core.connection_made(self.clock())
        self.lines.append(Line(stream, network.server.connection_made(self.address[0], network.now)))

    def _pump(self, line: Line) -> None:
        self._pump_way(line, "up", line.stream, self.core.stream is not line.stream)
        self._pump_way(line, "down", line.connection.stream, line.connection.dead)
        if len(line.shut) == 2:
            self.lines.remove(line)

    def _pump_way(self, line: Line, way: Way, stream: Stream, closed: bool) -> None:
        if way in line.shut:
            return
        server = self.network.server
        if data := bytes(stream.outgoing):
            stream.written(len(data))
            self._carry(line, way, functools.partial(self._bytes_arrive, server, line, way, data))
        if (closed or stream.finished) and not stream.outgoing:
            line.shut.add(way)
            if way == "up":
                self._carry(line, way, lambda: server.connection_lost(line.connection))
            else:
                self._carry(line, way, lambda: self._end_for_client(line))

    def _carry(self, line: Line, way: Way, arrive: Action) -> None:
        line.due[way] = self._link.stream_arrival(self.network.now, line.due[way])
        self.network.at(line.due[way], arrive)

    def _bytes_arrive(self, server: ServerCore, line: Line, way: Way, data: bytes) -> None:
        def to_client() -> None:
            if self.core.stream is line.stream:
                self.core.stream_received(data, self.clock())
            if question := self.core.question:
                self.core.answer(question, self._trust.answer(question), self.clock())

        if way == "up":
            server.stream_received(line.connection, data, self.network.now)
        else:
            self._deliver(to_client)

    def _end_for_client(self, line: Line) -> None:
        def end() -> None:
            if self.core.stream is line.stream:
                self.core.connection_lost(self.clock())

        self._deliver(end)

    def _deliver(self, action: Action) -> None:
        action()
