"""Reads the replays of release 0.1.0, and turns their facts into today's.

The format is frozen, so only the facts that this file makes may change. After the signature come bare
records: the header, then each span and its packed chapter. A fact is an array of its id and its fields.
"""

import contextlib
import itertools
import re
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import msgpack

from game.client.replay.container import LARGEST_PART, Parts, record_at
from game.sim import facts
from game.sim.facts import Fact, Phase
from game.sim.world import World
from net.errors import ProtocolError
from net.wires.schema import Registry, unpack

_PHASES = (Phase.COUNTDOWN, Phase.FIGHT, Phase.ROUND_OVER, Phase.RESULTS)
_UNCHANGED: dict[int, Callable[..., Fact]] = {
    0: facts.Walked,
    1: facts.Attacked,
    2: facts.Dashed,
    3: facts.Acknowledged,
    4: facts.Released,
    6: facts.KnockedBack,
    7: facts.Spawned,
    8: facts.PickedUp,
    9: facts.Entered,
    10: facts.Left,
    12: facts.PingMeasured,
    13: facts.MatchStarted,
}
_HURT, _ENTERED, _RANKED, _STARTED, _PHASE_CHANGED, _TALLIED, _RESTORED = 5, 9, 11, 13, 14, 15, 16
_MOST_TRIES = 100  # at finding a chapter beyond damage
_KEYFRAME_BYTES = 2**15  # unpacked; enough for a full room
_ZLIB_START = re.compile(b"\x78\x9c")
_CODEC = Registry(Fact)


def split(body: bytes, most_chapters: int) -> Parts:
    parts = Parts()
    parts.header, start = record_at(body, 0)
    while len(parts.chapters) <= most_chapters:
        span, middle = record_at(body, start)
        packed, end = record_at(body, middle)
        if not span or not packed:  # a crash can leave zeros after the last good chapter
            break
        parts.chapters.append((span, packed))
        start = end
    rest = body if parts.header is None else body[start:]
    parts.cut = bool(rest)
    if _holds_a_chapter(rest):  # so a length is wrong, and the file was not merely cut
        parts.damaged_before.add(len(parts.chapters))
    return parts


def read_chapter(payload: bytes, start: int, end: int, most_phases: int) -> list[tuple[Fact, ...]]:
    """The keyframe and the facts of a chapter that spans `start` to `end`. Raises ProtocolError."""
    world = World()  # some old facts mean different things in different states
    try:
        keyframe, later = unpack(payload[1:])
        kinds = [old[0] for old in keyframe + later]
        if payload[0] != 2 or kinds.count(_STARTED) > 1 or kinds.count(_PHASE_CHANGED) > most_phases:
            raise ProtocolError("a chapter has too many matches or phases")
        # A span has no checksum, but its chapter repeats most of it.
        starts_elsewhere = any(old[0] == _TALLIED and old[1] != start for old in keyframe)
        if starts_elsewhere or any(old[1] > end for old in later):
            raise ProtocolError("a chapter does not match its span")
        return [tuple(_convert_all(part, world)) for part in (keyframe, later)]
    except (ValueError, TypeError, LookupError) as error:
        raise ProtocolError(f"a chapter is malformed: {error}") from error


def people_in(packed: bytes) -> list[str]:
    """The names in a chapter's keyframe, but for bots', without the cost of reading its facts."""
    try:
        unpacker = msgpack.Unpacker()
        unpacker.feed(zlib.decompressobj().decompress(packed, _KEYFRAME_BYTES)[1:])
        unpacker.read_array_header()
        entered = (old[3:] for old in unpacker.unpack() if old[0] == _ENTERED)
        return [name for name, _look, _colour, bot in entered if isinstance(name, str) and not bot]
    except (zlib.error, msgpack.UnpackException, ValueError, TypeError, LookupError):
        return []


def _convert_all(olds: Any, world: World) -> Iterator[Fact]:
    for old in olds:
        for unchecked in _convert(old, world):
            world.apply(fact := _CODEC.decode(_CODEC.encode(unchecked)))
            yield fact


def _convert(old: Any, world: World) -> list[Fact]:
    kind, at, *fields = old
    if kind == _HURT:
        id, by, hp = fields
        if id in world.fighters and world.fighters[id].hp == hp:
            return [facts.Absorbed(at, id, by, "shield")]
        return [facts.Hurt(at, id, by, hp) if hp else facts.KnockedOut(at, id, by)]
    if kind == _RANKED:
        id, team, kills, deaths, streak, wins, orders = fields
        score = wins if world.rules.goal == "survival" else kills
        return [facts.StatsSet(at, id, team, kills, deaths, streak, score, orders)]
    if kind == _PHASE_CHANGED:
        changed = facts.PhaseChanged(at, _PHASES[fields[0]], *fields[1:])
        restocked = facts.PickupsSet(at, (0,) * len(world.pickups_back))
        return [changed, restocked] if changed.phase is Phase.COUNTDOWN else [changed]
    if kind == _TALLIED:
        return [facts.ModeSet(at, fields[0], ()), facts.PickupsSet(at, fields[1])]
    if kind == _RESTORED:
        id, hp, aim, ping, (*timers, protected, shield, pierce, haste_from, haste_until), legs = fields
        spans = ("protection", 0, protected), ("shield", 0, shield), ("pierce", 0, pierce)
        effects = tuple(facts.EffectSpan(*span) for span in (*spans, ("haste", haste_from, haste_until)))
        track = tuple(facts.TrackLeg(*leg[1:]) for leg in legs)
        return [facts.BodySet(at, id, hp, aim, ping, (*timers, 0, 0, 0, 0), effects, track)]
    return [_UNCHANGED[kind](at, *fields)]


def _holds_a_chapter(data: bytes) -> bool:
    for start in itertools.islice(_ZLIB_START.finditer(data), _MOST_TRIES):
        unpacker = zlib.decompressobj()
        with contextlib.suppress(zlib.error):
            unpacker.decompress(data[start.start() : start.start() + LARGEST_PART], LARGEST_PART)
        if unpacker.eof:
            return True
    return False
