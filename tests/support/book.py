"""A stand-in for the book's servers, which notes as a crash whatever would have ended a real one.

It is stricter than they are: two messages in one read are a crash even where only one would be lost,
and so is a decimal point, as in a French locale.
"""

import contextlib
import itertools
import json
import re
import selectors
import socket
import time
from dataclasses import dataclass, field
from pathlib import Path

from game.client.book.connection import BookConnection
from game.client.player import Player
from game.messages import WIRE
from net import Address
from net.protocol.stream import Stream
from tests.support.live import in_background
from tests.support.network import Network

DIALECTS = ("plain", "comma and space", "terminator", "length prefix")


def recording(name):
    """Rows, each with its bytes as `data`."""
    path = Path(__file__).parents[1] / "client" / "book" / "recordings" / f"{name}.jsonl"
    rows = map(json.loads, path.read_text(encoding="utf-8").splitlines())
    return [
        row | {"data": bytes.fromhex(row["hex"]) if "hex" in row else row["text"].encode()} for row in rows
    ]


def framed(payload):
    return len(payload).to_bytes(2, "little") + payload


@dataclass(eq=False)
class Client:
    address: str
    desc: str
    stream: Stream = field(default_factory=lambda: Stream(None))
    unread: bytes = b""
    unframed: bytes = b""
    hung_up: bool = False
    dead: bool = False  # the server has closed its end
    place: tuple = (0, 0, 0, 0)
    hp: int = -100
    has_died: bool = False


class StandIn:
    """Without I/O. It reads only in `advance`, so what comes between two calls is one read."""

    def __init__(
        self,
        dialect="plain",
        prefixed=False,
        damage=None,
        echoes=True,
        comma_decimals=False,
        waiting_hp=-100,
        turns=False,
    ):
        self.waiting_hp = waiting_hp
        self.turns = turns  # a plain Move must have eulY
        self.dialect = dialect
        self.prefixed = prefixed or dialect == "length prefix"
        self.damage = damage or (12 if dialect == "terminator" else 25)
        self.echoes = echoes
        self.comma_decimals = comma_decimals
        self.clients = []
        self.crashes = []
        self.heard = []  # (name, fields)
        self.bytes_read = b""
        self.paused = False
        self.dirty = {}
        self.datagrams = []
        self._ports = itertools.count(40000)
        self._separator = ", " if dialect == "comma and space" else ","
        self._ending = {"terminator": "=", "length prefix": ""}.get(dialect, self._separator)

    def connection_made(self, ip, now, port=None):
        address = f"{ip}:{port or next(self._ports)}"
        self.clients.append(
            Client(address, "" if self.dialect == "terminator" else address, hp=self.waiting_hp)
        )
        return self.clients[-1]

    def stream_received(self, client, data, now):
        client.unread += data

    def connection_lost(self, client):
        client.hung_up = True

    def advance(self, now):
        for client in [] if self.paused else list(self.clients):
            if data := client.unread:
                client.unread = b""
                self.bytes_read += data
                try:
                    self.read(client, data)
                except Exception as error:
                    self.crashes.append((data, error))
            elif client.hung_up:
                self.part(client)
                self.clients.remove(client)
                client.dead = True

    def part(self, client):
        told = [other for other in self.clients if other is not client or self.dialect != "length prefix"]
        self.tell(f"Leave|{client.desc}{self._ending}", told)

    def tell(self, text, clients=None):
        for client in self.clients if clients is None else clients:
            client.stream.write(framed(text.encode()) if self.prefixed else text.encode())

    def count(self, name):
        return sum(heard == name for heard, _ in self.heard)

    def read(self, client, data):
        if not self.prefixed:
            self._handle(client, data.decode("ascii"))
            return
        client.unframed += data
        while len(client.unframed) >= (end := 2 + int.from_bytes(client.unframed[:2], "little")):
            text, client.unframed = client.unframed[2:end].decode("ascii"), client.unframed[end:]
            self._handle(client, text)

    def _handle(self, client, text):
        name, body = text.split("|")
        assert name == "List" or body.endswith(self._ending)
        fields = body.removesuffix(self._ending).split(self._separator)
        self.heard.append((name, fields))
        angled = self.dialect == "terminator"
        match name, fields:
            case "List", [""]:
                self._list(client)
                return
            case "Enter", [desc, *place] if len(place) == 4:
                client.place, client.hp = (
                    tuple(map(_parse, place)),
                    5 if self.dialect == "length prefix" else 100,
                )
                client.desc = desc if angled else client.address
            case "Move", [_, *place] if self.dialect == "plain" and not self.turns:
                client.place = (*map(_parse, place[:3]), client.place[3])
            case "Move", [_, *place] if len(place) == 3 + (angled or self.turns):
                client.place = (*map(_parse, place), client.place[3])[:4]
            case "Attack", [_, heading]:
                _parse(heading)
            case "Hit", [_, victim, *angle] if len(angle) == angled and self.dialect != "length prefix":
                self._hit(victim, self.damage, text)
                return
            case "Hurt", [_, victim, damage] if self.dialect == "length prefix":
                self._hit(victim, int(damage), text)
                return
            case _:
                raise ValueError("unknown name, or wrong fields")
        self.tell(text, [other for other in self.clients if self.echoes or other is not client])

    def _list(self, asker):
        entries = []
        for client in self.clients:
            numbers = [
                f"{number:.7g}".replace(".", "," if self.comma_decimals else ".") for number in client.place
            ]
            flag = ["YES" if client.has_died else "NO"] if self.dialect == "terminator" else []
            entries.append(self._separator.join([client.desc, *numbers, str(client.hp), *flag]))
        if self.dialect == "length prefix":
            self.tell("List|" + "/".join(entries), [asker])
        else:
            ending = ",=" if self.dialect == "terminator" else self._ending
            self.tell("List|" + self._separator.join(entries) + ending, [asker])

    def _hit(self, desc, damage, text):
        for victim in [client for client in self.clients if client.desc == desc]:
            victim.hp -= damage
            victim.has_died |= victim.hp <= 0
            if self.dialect == "terminator":
                fields = f"{text[4:-1]},{victim.hp}="
                self.tell(f"Hit|{fields}" if victim.hp > 0 else f"Die|{fields}" * 3)
            elif victim.hp <= 0:
                self.tell(f"Die|{desc}")
            elif self.dialect == "length prefix":
                self.tell(text)


class Framework(StandIn):
    """The later JSON server. It reads 1,024 bytes at a time, and a frame that a read cuts is a crash."""

    def __init__(self, pongs=True):
        super().__init__()
        self.pongs = pongs

    def part(self, client):
        pass

    def read(self, client, data):
        if data == b"List|":  # it waits for the rest of a very long frame
            return
        data, client.unread = data[:1024], data[1024:]
        while data:
            length, name_length = (int.from_bytes(data[i : i + 2], "little") for i in (0, 2))
            assert len(data) >= 2 + length, "a frame is cut"
            if name_length > 1024:
                client.hung_up = True
                return
            name, fields = data[4 : 4 + name_length].decode(), json.loads(data[4 + name_length : 2 + length])
            if name != "MsgPing":
                self.heard.append((name, fields))
                client.stream.write(data[: 2 + length] if name == "MsgMove" else b"")
            elif self.pongs:
                client.stream.write(framed(framed(b"MsgPong") + b'{"protoName":"MsgPong"}'))
            data = data[2 + length :]


def _parse(number):
    assert re.fullmatch(r"-?\d+(E-\d+)?", number)
    return float(number)


class BookTable:
    """A stand-in and real players on the in-memory network."""

    def __init__(self, server):
        self.network = Network()
        self.server = self.network.server = server
        self.players = []
        self.run, self.run_until = self.network.run, self.network.run_until
        self.network.tickers.append(self._step)
        self._steps = itertools.count()

    def approach(self, weather=None, watch=False, behind_nat=False):
        """A player who has asked for a seat. It has `events`, and is updated while it is `attentive`."""
        ip = f"10.0.0.{len(self.players) + 1}"
        host = self.network.client(WIRE, weather, ip)
        player = Player(BookConnection(host.net, "server"))
        player.host, player.events, player.attentive, player.behind_nat = host, [], True, behind_nat
        player.join("Ann", watch=watch)
        self.players.append(player)
        return player

    def join(self, *arguments, **options):
        player = self.approach(*arguments, **options)
        self.run_until(lambda: player.in_match or player.failure)
        if player.failure:
            raise player.failure
        return player

    def _step(self):
        for player in self.players if next(self._steps) % 3 == 0 else ():
            if lines := player.host.lines:
                ip, port = lines[-1].connection.address.split(":")
                player.host.core.local_address = Address(
                    "192.168.1.2" if player.behind_nat else ip, int(port)
                )
            if player.attentive:
                player.update()
                player.events += player.world.events


@contextlib.contextmanager
def listening(server):
    """Serves a stand-in on loopback, at its `address`. A client that does not read to the end is a crash."""
    listener, selector = socket.create_server(("127.0.0.1", 0)), selectors.DefaultSelector()
    selector.register(listener, selectors.EVENT_READ)
    server.address = f"127.0.0.1:{listener.getsockname()[1]}"
    server.sockets = sockets = {}

    def step():
        for key, _ in selector.select(0.002):
            if key.fileobj is listener:
                sock, (ip, port) = listener.accept()
                client = server.connection_made(ip, 0, port)
                sockets[client] = sock
                selector.register(sock, selectors.EVENT_READ, client)
            elif data := key.fileobj.recv(1024):
                server.stream_received(key.data, data, 0)
            else:
                server.connection_lost(key.data)
        server.advance(0)
        for client, sock in list(sockets.items()):
            data = bytes(client.stream.outgoing)
            client.stream.written(len(data))
            if client.dead and data:  # a socket that is wholly closed answers the first part with a reset
                sock.sendall(data[:1])
                time.sleep(0.02)
                data = data[1:]
            sock.sendall(data)
            if client.dead:
                selector.unregister(sock)
                sockets.pop(client).close()

    def run(stop):
        try:
            while not stop.is_set():
                step()
        except OSError as error:
            server.crashes.append(error)

    try:
        with in_background(run):
            yield server
    finally:
        for closable in (listener, selector, *sockets.values()):
            closable.close()
