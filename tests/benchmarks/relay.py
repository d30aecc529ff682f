"""A bad link on loopback, for TCP and UDP. `cut` on standard input resets every TCP connection.

Each datagram is lost or delayed on its own, so jitter reorders. A lost piece of a TCP stream is
repaired as a kernel would: it comes a round trip and 200 ms late, and everything after it waits.
"""

import argparse
import asyncio
import contextlib
import random
import socket
import struct
import sys

LOOPBACK = "127.0.0.1"
REPAIR_TIME = 0.2


class Relay:
    def __init__(self, options):
        self.options = options
        self.dice = random.Random(options.seed)
        self.loop = asyncio.get_running_loop()
        self.ends = set()
        self.udp = True

    def travel_time(self):
        return max(self.options.rtt / 2 + self.dice.uniform(-1, 1) * self.options.jitter, 0) / 1000

    def is_lost(self):
        return self.dice.uniform(0, 100) < self.options.loss

    def open_port(self, port, route):
        """`route(sender)` names the socket and the address that a datagram goes on to."""
        sock = socket.socket(type=socket.SOCK_DGRAM)
        sock.bind((LOOPBACK, port))

        def forward():
            datagram, sender = sock.recvfrom(2048)
            onward, address = route(sender)
            if self.udp and not self.is_lost():
                self.loop.call_later(self.travel_time(), onward.sendto, datagram, address)

        self.loop.add_reader(sock, forward)
        return sock

    def carry_udp(self):
        backs = {}

        def toward_server(client):
            if client not in backs:
                backs[client] = self.open_port(0, lambda _: (front, client))
            return backs[client], (LOOPBACK, self.options.server)

        front = self.open_port(self.options.listen, toward_server)

    async def carry_tcp(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection(LOOPBACK, self.options.server)
        self.ends |= {to_client, to_server}
        await asyncio.gather(self.one_way(from_client, to_server), self.one_way(from_server, to_client))

    async def one_way(self, source, sink):
        due = 0
        with contextlib.suppress(OSError):
            while True:
                piece = await source.read(1 << 16)
                repair = self.is_lost() * (self.options.rtt / 1000 + REPAIR_TIME)
                due = max(due + 1e-6, self.loop.time() + self.travel_time() + repair)
                self.loop.call_at(due, self.hand_over, sink, piece)
                if not piece:
                    return

    def hand_over(self, sink, piece):
        with contextlib.suppress(OSError):
            if not sink.is_closing():
                sink.write(piece) if piece else sink.write_eof()

    def obey(self, command):
        if command == "udp off":
            self.udp = False
        while command == "cut" and self.ends:
            end = self.ends.pop()
            if not end.is_closing():
                end.get_extra_info("socket").setsockopt(
                    socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
                )
                end.transport.abort()


async def main(options):
    relay = Relay(options)
    relay.carry_udp()
    await asyncio.start_server(relay.carry_tcp, LOOPBACK, options.listen)
    print("ready", flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        relay.obey(line.strip())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listen", type=int)
    parser.add_argument("server", type=int)
    for name, meaning in [
        ("rtt", "ms"),
        ("jitter", "± ms, each way"),
        ("loss", "percent, each way"),
        ("seed", ""),
    ]:
        parser.add_argument(f"--{name}", type=float, default=0, help=meaning)
    asyncio.run(main(parser.parse_args()))
