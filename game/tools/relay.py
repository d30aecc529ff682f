"""Puts the link simulator between real sockets: a proxy for TCP and UDP on one loopback port."""

import asyncio
import contextlib
import socket
import threading
from collections.abc import Callable
from typing import Any

from game.tools.link_simulator import LinkSimulator, Way
from net import Address
from net.shells.listening import listen
from net.shells.sockets import each_datagram, open_udp, write_datagrams

_Route = Callable[[Any], tuple[socket.socket, Any]]  # from a sender to the socket and address that come next
_MOST_PIECES = 1024  # of a stream that are under way; beyond that its sender is held up
_NAP = 0.01  # seconds between looks at whether an outage is over


class Relay:
    """It works on a thread of its own, until it is closed."""

    def __init__(self, link: LinkSimulator) -> None:
        self._link = link
        self._listener, self._front = listen("127.0.0.1", 0)
        self._listener.setblocking(True)
        self.address = Address(*self._listener.getsockname())
        self._server: tuple[socket.AddressFamily, Any, Any]  # the family, this end and the server's end
        self._backs: dict[Any, socket.socket] = {}  # the socket that speaks to the server for each client
        self._streams: list[socket.socket] = []
        self._loop = asyncio.SelectorEventLoop()  # the usual loop on Windows has no `add_reader`
        self._closed = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="relay", daemon=True)
        self._thread.start()

    def accept(self) -> socket.socket:
        """Wait for a client to connect to `address`."""
        return self._listener.accept()[0]

    def carry(self, client: socket.socket, server: socket.socket) -> None:
        """Take over two TCP connections and join them. From now on, datagrams go to that server too."""
        host, _, *scope = server.getsockname()
        self._server = server.family, (host, 0, *scope), server.getpeername()
        for end in (client, server):
            end.setblocking(False)
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        asyncio.run_coroutine_threadsafe(self._join(client, server), self._loop)

    def cut(self) -> None:
        """End every TCP connection at once, with no goodbye. What is under way is lost."""
        for end in list(self._streams):
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closed.set)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closed.wait())
        for sock in (self._listener, self._front, *self._backs.values()):
            sock.close()

    async def _join(self, client: socket.socket, server: socket.socket) -> None:
        self._forward(self._front, "up", self._toward_server)
        self._streams += client, server
        with client, server, contextlib.suppress(ExceptionGroup):  # an error at either end ends both
            try:
                async with asyncio.TaskGroup() as tasks:
                    for source, sink in ((client, server), (server, client)):
                        under_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(_MOST_PIECES)
                        tasks.create_task(self._read(source, under_way))
                        tasks.create_task(self._write(sink, under_way))
            finally:
                self._streams.remove(client)
                self._streams.remove(server)

    async def _read(self, source: socket.socket, under_way: asyncio.Queue[tuple[float, bytes]]) -> None:
        due, piece = 0.0, None
        while piece != b"":
            piece = await self._loop.sock_recv(source, 1 << 16)
            due = self._link.stream_arrival(self._loop.time(), due)
            await under_way.put((due, piece))

    async def _write(self, sink: socket.socket, under_way: asyncio.Queue[tuple[float, bytes]]) -> None:
        while True:
            due, piece = await under_way.get()
            await asyncio.sleep(due - self._loop.time())
            while self._link.conditions.dark:
                await asyncio.sleep(_NAP)
            if not piece:
                return sink.shutdown(socket.SHUT_WR)
            await self._loop.sock_sendall(sink, piece)

    def _toward_server(self, client: Any) -> tuple[socket.socket, Any]:
        family, here, server = self._server
        if client not in self._backs:
            self._backs[client] = open_udp(family, here)
            self._forward(self._backs[client], "down", lambda _: (self._front, client))
        return self._backs[client], server

    def _forward(self, source: socket.socket, way: Way, route: _Route) -> None:
        def readable() -> None:
            for datagram, sender in each_datagram(source):
                onward, address = route(sender)
                for due in self._link.datagram_arrivals(self._loop.time(), way, len(datagram)):
                    self._loop.call_at(due, write_datagrams, onward, [(datagram, address)])

        self._loop.add_reader(source, readable)
