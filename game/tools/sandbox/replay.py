"""Makes a replay of a sandbox's match. Nothing is encoded until then, so other matches pay nothing."""

import time
import zlib
from collections.abc import Iterator

from game.client.replay import container, file
from game.client.replay.file import CODEC, Header
from game.client.replay.recorder import CHAPTER_FACTS, CHAPTER_TIME, encode_chapter
from game.sim.facts import Fact
from game.sim.world import World
from game.tools.sandbox.match import SandboxMatch


def replay_of(match: SandboxMatch, subject: int, since: int) -> bytes:
    """A replay's file from the instant `since`, which follows `subject`. It stops at the format's limits."""
    header = Header(match.world.rules.name, match.world.arena.name, int(time.time()), subject)
    data = bytearray(container.opening(CODEC.encode(header)))
    for number, (span, chapter) in enumerate(_chapters(match, since)):
        if number == file.MOST_CHAPTERS or len(data) > file.MOST_BYTES - 2 * container.LARGEST_PART:
            break
        data += container.chapter(span, zlib.compress(chapter))
    return bytes(data + container.ending())


def _chapters(match: SandboxMatch, since: int) -> Iterator[tuple[bytes, bytes]]:
    start = max(since, match.tape[0][0])
    world = World.from_facts(fact for now, news in match.tape if now <= start for fact in news)
    rest = [(now, news) for now, news in match.tape if now > start]
    keyframe, facts = world.describe(start), list[Fact]()
    for now, news in rest:
        if now - start >= CHAPTER_TIME or len(facts) >= CHAPTER_FACTS:
            yield encode_chapter(start, now, keyframe, facts)
            start, keyframe, facts = now, world.describe(now), []
        for fact in news:
            world.apply(fact)
        facts += news
    yield encode_chapter(start, min(match.now, file.LONGEST), keyframe, facts)
