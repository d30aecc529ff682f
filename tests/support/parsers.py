"""Each parser of ours as a function of bytes, which may refuse them only in its own way. For fuzzers."""

import contextlib
import functools
import math
import tempfile
import zlib
from pathlib import Path

from game.client.replay import Playback, ReplayError, container, file, load
from game.client.world import ClientWorld
from game.common.files import FileError
from game.common.folders import ASSETS
from game.common.text import CHAT_LIMIT, clean
from game.messages import WIRE, Join, Keyframe, Login, Orders, Say, Snapshot
from game.server.access.ban_file import BanFile
from game.server.game_server import GameServer
from game.server.operations.config import Config, load_config
from game.sim.arena.file import parse_arena
from game.sim.catalogue import ARENAS, RULE_SETS, Rotation, load_arena, load_rules
from game.sim.match import Match
from game.sim.orders import Attack, Dash, Respawn, Walk
from game.sim.rules_file import parse_rules
from net import Failure, LengthPrefix, ProtocolError, parse_address
from net.protocol import status
from net.protocol.control import CONTROL, Fragment, Heartbeat, Hello, Route
from net.protocol.datagrams import Decryptor, Encryptor
from net.protocol.fragments import MAX_INCOMPLETE, Fragmenter, Reassembler
from net.protocol.server import ServerCore
from tests.support.network import identity

KEY = bytes(16)


def pieces(data):
    """One input as several, each after a byte that gives its length."""
    while data:
        yield data[1 : 1 + data[0]]
        data = data[1 + data[0] :]


def joined(*parts):
    return b"".join(bytes([len(part)]) + part for part in parts)


def frames(data):
    with contextlib.suppress(ProtocolError):
        whole = LengthPrefix(64).feed(data)
        framing = LengthPrefix(64)
        assert whole == [p for start in range(0, len(data), 3) for p in framing.feed(data[start : start + 3])]


def datagrams(data):
    decryptor, opened = Decryptor(KEY), []
    for piece in pieces(data):
        encryptor = Encryptor(KEY)
        encryptor.counter = int.from_bytes(piece[:2])
        status.read_reply(WIRE, piece)
        for datagram in (piece, encryptor.encrypt(piece)):
            if decryptor.decrypt(datagram) is not None:
                opened.append(datagram[:5])
    assert len(set(opened)) == len(opened) and 0 <= decryptor.loss <= 1


def fragments(data):
    reassembler = Reassembler(4096)
    for now, piece in enumerate(pieces(data)):
        id, index, count, high, low, full = piece[:6].ljust(6, b"\0")
        total = high * 256 + low
        size = [len(piece), 1140, total % 1140][full % 3]
        whole = reassembler.add(Fragment(id, index, count, total, bytes(size)), now / 4)
        assert whole is None or len(whole) == total <= 4096
        assert len(reassembler.incomplete) <= MAX_INCOMPLETE


def messages(data):
    for codec in (WIRE.codec, CONTROL):
        with contextlib.suppress(ProtocolError):
            message = codec.decode(data)
            assert WIRE.codec.encode(codec.decode(codec.encode(message))) == WIRE.codec.encode(message)


def session(data):
    """Payloads as a real game gets them from a client that has passed the handshake, on both channels."""
    now = 0.0
    game = GameServer(Config(private=True), lambda: now)
    core = ServerCore(WIRE, game, identity().context, Config().limits, now)
    connection = core.connection_made("10.0.0.1", now)
    connection.stream._tls, connection.stream.open = None, True
    core.stream_received(connection, LengthPrefix(0).frame(CONTROL.encode(Hello(WIRE.version))), now)
    peer = connection.peer
    peer.decryptor, encryptor = Decryptor(KEY), Encryptor(KEY, peer.label)
    for piece in pieces(data):
        if piece[:1] == b"u":
            core.datagram_received(encryptor.encrypt(piece[1:]), ("10.0.0.1", 1), now)
        else:
            core.stream_received(connection, LengthPrefix(0).frame(piece[1:]), now)
        now += 0.2
        core.advance(now)
        game.tick(now)
    assert peer.ended != "refused" or not game.joins
    assert not game.registry.failures


def facts(data):
    """A snapshot, as a client with a fighter shows it."""
    with contextlib.suppress(ProtocolError, FileError):
        if isinstance(snapshot := WIRE.codec.decode(data), Snapshot):
            world = ClientWorld()
            world.my_id = 1
            world.replace(_played()[0], 0)
            world.feed(snapshot.facts)
            for time in range(0, 3000, 300):
                world.advance(time, time + 100)
                if world.me:
                    world.predict(
                        [Walk(time, (0, 0)), Attack(time, 0, 0, time), Dash(time, 9, 9)][time // 300 % 3]
                    )
                world.sim.describe(time)
                assert all(math.isfinite(f.x + f.y) for f in world.fighters.values())


def arenas(data):
    with contextlib.suppress(FileError):
        arena = parse_arena(data.decode(errors="replace"))
        assert parse_arena(arena.text).rows == arena.rows
        _play(Match([(load_rules("teams"), arena)] * 99, 1))


def rule_sets(data):
    with contextlib.suppress(FileError):
        _play(Match([(parse_rules(data.decode(errors="replace")), load_arena("lake"))] * 99, 1))


def replays(data):
    """Chapters are compressed here, since no fuzzer gets past a checksum."""
    header, span, chapter = (*data.split(b"\xc1\xc1", 2), b"", b"")[:3]
    packed = zlib.compress(chapter)
    version_1 = b"".join(len(part).to_bytes(4) + part for part in (header, span, packed))
    whole = container.opening(header) + container.chapter(span, packed)
    for content in (container.SIGNATURE + data, whole, b"BRAWL REPLAY 1\n" + version_1):
        with contextlib.suppress(ReplayError), _saved(content) as path:
            playback = Playback(load(path))
            playback.update(1)
            playback.seek(math.inf)


def configs(data):
    with contextlib.suppress(FileError), _saved(data) as path:
        assert load_config(path).limits.sessions > 0


def ban_files(data):
    with contextlib.suppress(FileError), _saved(data) as path:
        bans = BanFile(path)
        entries = bans.table.entries
        assert all(ban.term for ban in entries.values())
        path.unlink()
        bans.merge(entries.values())
        assert BanFile(path).table.entries == entries


def typed_text(data):
    text = data.decode(errors="surrogateescape")
    line = clean(text)
    assert line.isprintable() and len(line) <= CHAT_LIMIT
    with contextlib.suppress(Failure):
        address = parse_address(text)
        assert str(address).isprintable()


@contextlib.contextmanager
def _saved(data):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "input")).write_bytes(data)
        yield path


def _play(match):
    fighters = [match.roster.enter("Ann"), match.roster.enter("Bo")]
    described, news = tuple(match.world.describe(0)), []
    for now in range(0, 6000, 1500):
        for fighter, other in zip(fighters, fighters[::-1], strict=True):
            x, y = (round(value * 256) for value in other.position(now))
            for order in (Attack(now, x, y, now), Dash(now, x, y), Walk(now, (x, y)), Respawn(now)):
                match.order(fighter, order)
        news += match.advance(now + 1500)
    WIRE.codec.decode(
        WIRE.codec.encode(Snapshot(1, tuple(news)))
    )  # a client would refuse what is out of range
    return described, tuple(fact for fact in news if type(fact).__name__ != "MatchStarted")


@functools.cache
def _played():
    return _play(Match(Rotation(["deathmatch"], ["field"]), 1, running=True))


@functools.cache
def samples():
    """Each parser, and sound inputs to start from."""
    encode, (described, news) = WIRE.codec.encode, _played()
    orders = Orders(1, False, 0, (Walk(0, (9, 9)), Attack(300, 1, 1, 0), Dash(0, 5, 5), Respawn(0)))
    opening = [encode(Login("")), encode(Join("main", "Ann", 0, 0, False)), encode(Say("hi", True))]
    control = list(
        map(CONTROL.encode, [Heartbeat(1, 0, 2, 2, 0), Route(True), *Fragmenter().split(encode(orders))])
    )
    replay = [file.Header("m", "a", 0, 1), file.Span(0, 6000, (5,)), file.Chapter(described, news)]
    return {
        frames: [b"".join(map(LengthPrefix(0).frame, opening))],
        datagrams: [
            joined(b"\0\1a", b"\0\3b", b"\0\2c", Encryptor(KEY).encrypt(b"\0\0d"), bytes(12) + opening[0])
        ],
        fragments: [joined(bytes([1, 0, 2, 5, 0, 1]), bytes([1, 1, 2, 5, 0, 2]))],
        messages: [*opening, *control, encode(orders), encode(Keyframe(0, 0, 1, described[1:]))],
        session: [joined(*(b"t" + p for p in opening + control), b"u" + control[0], b"u" + encode(orders))],
        facts: [encode(Snapshot(1, news)), encode(Snapshot(1, described[1:]))],
        arenas: [load_arena(name).text.encode() for name in ARENAS] + [b"S1.~#H..\n" + b"........\n" * 7],
        rule_sets: [load_rules(name).text.encode() for name in RULE_SETS],
        replays: [b"\xc1\xc1".join(map(file.CODEC.encode, replay))],
        configs: [
            (ASSETS / "server.example.toml").read_bytes(),
            b'[[rooms]]\nname = "a"\nmodes = ["teams"]\n',
        ],
        ban_files: [b'version = 1\n[[bans]]\naddress = "::1/70"\nreason = "a\\n"\nuntil = 9999999999\n'],
        typed_text: ["张三 e\u0301\u200b".encode(), b"[fe80::1%eth0]:8888"],
    }
