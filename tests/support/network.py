"""The sandbox's in-memory network, with the mishaps that only tests need."""

from dataclasses import dataclass

from game.tools.link_simulator import LinkConditions
from game.tools.sandbox import network
from game.tools.sandbox.network import identity
from net import Failure, Reason

__all__ = ["Host", "Network", "Weather", "identity"]


@dataclass
class Weather(LinkConditions):
    reading: bool = True  # whether the client takes what TCP has for it


class Network(network.Network):
    def __init__(self, seed=1):
        super().__init__(seed)
        self.server = None
        self.dead = set()  # addresses where nothing listens; every other one is the server's

    def client(self, wire, weather=None, ip="10.0.0.1", **options):
        return Host(self, wire, weather or Weather(), ip, **options)


class Host(network.Host):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.core = None
        self.suspended = False
        self.datagrams = []  # (way, bytes), as seen on the wire
        self._stranded = set()
        self._backlog = []

    def cut(self):
        """Reset every TCP connection."""
        for line in self.lines:
            self.network.server.connection_lost(line.connection)
            self._end_for_client(line)
        self.lines.clear()

    def strand(self):
        self._stranded.update(self.lines)

    def rebind(self):
        self.address = self.address[0], self.address[1] + 1

    def step(self):
        if self.core and not self.suspended:
            while self._backlog:
                self._backlog.pop(0)()
            super().step()
        else:
            self.flush()

    def carry_datagram(self, way, datagram):
        self.datagrams.append((way, datagram))
        super().carry_datagram(way, datagram)

    def _dial(self):
        if self.network.server is None or self.weather.dark or str(self.core.address) in self.network.dead:
            reason = Reason.UNREACHABLE if self.weather.dark else Reason.NOT_LISTENING
            self.core.connection_lost(self.clock(), Failure(reason, "no way through"))
        else:
            super()._dial()

    def _pump_way(self, line, way, stream, closed):
        if not (line in self._stranded or self.weather.dark or (way == "down" and not self.weather.reading)):
            super()._pump_way(line, way, stream, closed)

    def _deliver(self, action):
        if self.suspended or self._backlog:
            self._backlog.append(action)
        else:
            action()
