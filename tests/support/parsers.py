"""Each parser of ours as a function of bytes, which may refuse them only in its own way. For fuzzers."""

import contextlib
import functools
import json
import math
import os
import random
import tempfile
import zlib
from pathlib import Path
from unittest import mock

from game.bots import BotManager
from game.client.editor.design import Design
from game.client.editor.drafts import Draft
from game.client.invite import Invite, invite_in
from game.client.last_party import recall
from game.client.replay import Playback, ReplayError, container, file, load
from game.client.world import ClientWorld
from game.common.choices import Level
from game.common.files import FileError
from game.common.folders import ASSETS
from game.common.text import CHAT_LIMIT, clean
from game.messages import WIRE, Join, Keyframe, Login, Orders, Pause, Say, Snapshot
from game.messages.party import ChangeSelf, Configure, Power, Upload, UsePower, Vote
from game.server.access.ban_file import BanFile
from game.server.game_server import GameServer
from game.server.operations.config import Config, load_config
from game.sim.arena.file import parse_arena, read_arena
from game.sim.catalogue import ARENAS, RULE_SETS, Rotation, check_rules, load_arena, load_rules
from game.sim.combat.characters import Slot
from game.sim.match import Match
from game.sim.orders import Attack, Dash, Guard, Respawn, Throw, Walk
from game.view.profile import Profile
from net import Failure, LengthPrefix, ProtocolError, parse_address
from net.protocol import status
from net.protocol.control import CONTROL, Fragment, Heartbeat, Hello, Route
from net.protocol.datagrams import Decryptor, Encryptor
from net.protocol.fragments import MAX_INCOMPLETE, Fragmenter, Reassembler
from net.protocol.server import ServerCore
from tests.support.hostile import extreme_rules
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
    """A snapshot, as a client with a fighter shows it. The first byte chooses the mode."""
    with contextlib.suppress(ProtocolError, FileError):
        if isinstance(snapshot := WIRE.codec.decode(data[1:]), Snapshot):
            world = ClientWorld()
            world.my_id = 1
            world.replace(_played(RULE_SETS[data[0] % len(RULE_SETS)])[0], 0)
            world.feed(snapshot.facts)
            for time in range(0, 6000, 500):
                world.advance(time, time + 100)
                if world.me:
                    world.predict(_moves(time, 9, 9)[time // 500 % 7])
                world.sim.describe(time)
                assert all(
                    math.isfinite(each.x + each.y) for each in (*world.fighters.values(), *world.markers)
                )


def arenas(data):
    """Whatever loads can be played in any mode, and whatever the editor opens can be checked."""
    text = data.decode(errors="replace")
    with contextlib.suppress(FileError):
        design = Design.read(read_arena(text, "input"))
        assert not design.is_playable or parse_arena(design.text).rows == design.arena.rows
        arena = parse_arena(text)
        assert parse_arena(arena.text).rows == arena.rows
        _play(Match([(load_rules(_any_of(RULE_SETS, data)), arena)] * 99, 1))


def rule_sets(data):
    with contextlib.suppress(FileError):
        rules = check_rules(data.decode(errors="replace"), "input")
        _play(Match([(rules, load_arena(_any_of(ARENAS, data)))] * 99, 1))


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
    with contextlib.suppress(Failure):
        if invite := invite_in(text):
            assert invite.line.isprintable() and invite_in(invite.line).secret == invite.secret


def user_files(data):
    """The files that are read without being asked for. None may keep the game from starting."""
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ, BRAWL_HOME=home):
        Path(home, "drafts").mkdir()
        for name in ("profile.json", "last_party.json", "drafts/left.json"):
            Path(home, name).write_bytes(data)
        recall()
        if draft := Draft.recover():
            draft.close()
        profile = Profile()
        before = profile.record("monk").wins
        profile.add({"monk": {"wins": 1}})
        assert profile.record("monk").wins >= before
        profile.take_notices()


def _any_of(names, data):
    return names[zlib.crc32(data) % len(names)]


@contextlib.contextmanager
def _saved(data):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "input")).write_bytes(data)
        yield path


def _moves(now, x, y):
    attacks = [Attack(now, x, y, now, slot) for slot in Slot]
    return [Walk(now, (x, y)), *attacks, Dash(now, x, y), Guard(now, x, y), Throw(now, x, y)]


def _play(match):
    fighters = [match.roster.enter("Ann"), match.roster.enter("Bo", look=5)]
    bots = BotManager(match, Level.HARD, 1)
    bots.fill(1)
    described, news = tuple(match.world.describe(0)), []
    for now in range(0, 6000, 750):
        for fighter, other in zip(fighters, fighters[::-1], strict=True):
            x, y = (round(value * 256) for value in other.position(now))
            for order in (*_moves(now, x, y)[::-1], Respawn(now)):
                match.order(fighter, order)
        bots.act(now + 750)
        news += match.advance(now + 750)
    # A client would refuse what is out of range.
    WIRE.codec.decode(WIRE.codec.encode(Snapshot(1, tuple(news))))
    return described, tuple(fact for fact in news if type(fact).__name__ != "MatchStarted")


@functools.cache
def _played(mode="deathmatch"):
    return _play(Match(Rotation([mode]), 1, running=True))


@functools.cache
def samples():
    """Each parser, and sound inputs to start from."""
    encode, (described, news) = WIRE.codec.encode, _played()
    orders = Orders(1, False, 0, (Walk(0, (9, 9)), Attack(300, 1, 1, 0), Dash(0, 5, 5), Respawn(0)))
    opening = [encode(Login("")), encode(Join("main", "Ann", 0, 0, False)), encode(Say("hi", True))]
    control = list(
        map(CONTROL.encode, [Heartbeat(1, 0, 2, 2, 0), Route(True), *Fragmenter().split(encode(orders))])
    )
    party = [
        Login(""),
        Join("den", "Ann", 0, 0, False, "panda", private=True),
        Upload(True, "mine", "S.K.*>XS\n" + "........\n" * 7, True),
        Configure(mode="flag", arena="mine", bots=2),
        ChangeSelf(name="Anna", team=2, ready=True),
        UsePower(Power.START),
        Pause(True),
        UsePower(Power.END),
        Vote(1),
    ]
    invite = Invite((parse_address("[::1]:8"), parse_address("a.example")), "密 室", "0" * 64, bytes(13)).line
    draft = {"arena": load_arena("anvil").text, "origin": {"path": "", "digest": ""}}
    replay = [file.Header("m", "a", 0, 1), file.Span(0, 6000, (5,)), file.Chapter(described, news)]
    return {
        frames: [b"".join(map(LengthPrefix(0).frame, opening))],
        datagrams: [
            joined(b"\0\1a", b"\0\3b", b"\0\2c", Encryptor(KEY).encrypt(b"\0\0d"), bytes(12) + opening[0])
        ],
        fragments: [joined(bytes([1, 0, 2, 5, 0, 1]), bytes([1, 1, 2, 5, 0, 2]))],
        messages: [*opening, *control, *map(encode, [orders, *party, Keyframe(0, 0, 1, described[1:])])],
        session: [
            joined(*(b"t" + p for p in opening + control), b"u" + control[0], b"u" + encode(orders)),
            joined(*(b"t" + encode(message) for message in party), b"u" + encode(orders)),
        ],
        facts: [
            bytes([number]) + encode(Snapshot(1, some))
            for number, (keyframe, played) in enumerate(map(_played, RULE_SETS))
            for some in (keyframe[1:], played)
        ],
        arenas: [load_arena(name).text.encode() for name in ARENAS] + [b"S1.~#H..\n" + b"........\n" * 7],
        rule_sets: [load_rules(name).text.encode() for name in RULE_SETS]
        + [extreme_rules(random.Random(1)).encode()],
        replays: [b"\xc1\xc1".join(map(file.CODEC.encode, replay))],
        configs: [
            (ASSETS / "server.example.toml").read_bytes(),
            b'[[rooms]]\nname = "a"\nmodes = ["teams"]\n',
        ],
        ban_files: [b'version = 1\n[[bans]]\naddress = "::1/70"\nreason = "a\\n"\nuntil = 9999999999\n'],
        typed_text: ["张三 e\u0301\u200b".encode(), b"[fe80::1%eth0]:8888", invite.encode()],
        user_files: [
            json.dumps({"version": 1} | fields).encode()
            for fields in ({"characters": {"monk": {"wins": 2}}}, {"invite": invite, "name": "Ann"}, draft)
        ],
    }
