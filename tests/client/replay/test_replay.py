import contextlib
import os
import random
import zlib
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.client import events
from game.client.demo_match import DemoMatch
from game.client.replay import Fault, Playback, Recorder, ReplayError, container, file, load, shelf
from game.client.replay.container import SIGNATURE
from game.client.replay.file import CODEC, Chapter, Header, Span
from game.sim import facts
from tests.support.table import Table, hotel

VERSION_1 = Path(__file__).with_name("version-1.brawl")


def scores(world):
    return {f.name: (f.hp, f.kills, f.deaths) for f in world.fighters.values()}


def places(world):
    return [round(value, 2) for f in world.fighters.values() for value in f.state.position(world.time)]


def knock_outs(world):
    return [event.fighter.name for event in world.events if isinstance(event, events.KnockOut)]


def record_bots(seconds, mode="deathmatch"):
    """What was shown in each frame."""
    show = DemoMatch(mode, "temple", bots=6, seed=3)
    recorder, seen = Recorder(show.world), []
    for _ in range(seconds * 10):
        show.update(0.1)
        recorder.update()
        seen.append((show.world.time, scores(show.world), places(show.world), knock_outs(show.world)))
    recorder.close()
    return seen


def play_through(path):
    playback = Playback(load(path))
    for _ in range(200):
        playback.update(0.25)
    return playback


def one_chapter(packed, end=1000):
    header, span = CODEC.encode(Header("m", "a", 0, 0)), CODEC.encode(Span(0, end, ()))
    return container.opening(header) + container.chapter(span, packed) + container.ending()


def test_playing_and_seeking_show_what_was_seen():
    seen = record_bots(22)
    (path,) = shelf.paths()
    playback, fallen = Playback(load(path)), []
    for _time, *state, _fell in seen[1:]:
        playback.update(0.1)
        assert [scores(playback.world), places(playback.world)] == state
        fallen += knock_outs(playback.world)
    assert playback.finished
    assert fallen == [name for *_state, fell in seen for name in fell] != []
    assert len(playback.replay.knock_outs) == len(fallen)
    for time, *state, _fell in random.Random(1).sample(seen, 40):
        playback.seek(time)
        assert [scores(playback.world), places(playback.world)] == state
        assert playback.world.events == []
        assert all(fighter.error == 0 for fighter in playback.world.fighters.values())


def hazards(world):
    drawn = (*world.hazards.aimed, *world.projectiles, *world.areas, *world.blows)
    places = sorted(
        (h.source.id, round(h.x, 1), round(h.y, 1), round(h.age, 2)) for h in drawn if h not in world.blows
    )
    return places, sorted(blow.source.id for blow in world.blows), world.arena.raised


def test_playing_and_seeking_show_hazards_as_they_were():
    show = DemoMatch("deathmatch", "temple", bots=12, seed=3)
    recorder, seen = Recorder(show.world), []
    for _ in range(320):
        show.update(0.05)
        recorder.update()
        seen.append((show.world.time, hazards(show.world)))
    recorder.close()
    assert sum(len(places) + len(blows) for _, (places, blows, _) in seen) > 500
    playback = Playback(load(*shelf.paths()))
    for _, expected in seen[1:]:
        playback.update(0.05)
        assert hazards(playback.world) == expected
    for time, expected in reversed(seen[::3]):
        playback.seek(time)
        assert hazards(playback.world) == expected
        assert not (playback.world.events or playback.world.hazards.fading)


def test_speed_and_pause():
    playback = Playback(load(VERSION_1))
    start, playback.speed = playback.world.time, 8
    playback.update(0.5)
    playback.paused = True
    playback.update(0.5)
    assert playback.world.time == start + 4000


def test_a_player_on_a_bad_link_records_each_match_to_a_file_of_its_own(tmp_path):
    rules = tmp_path / "short.toml"
    rules.write_text('name = "short"\ntime_limit = 5\ncountdown = 0\nresults_time = 1')
    table = Table(str(rules))
    ann = table.join("Ann", hotel())
    recorder = Recorder(ann.world)
    table.each_frame.append(recorder.update)
    table.run(8)
    ann.move_to(0, 0)
    table.run(1.5)
    recorder.close()
    first, second = sorted(map(load, shelf.paths()), key=lambda replay: replay.start)
    assert (first.header.mode, first.header.subject) == ("short", ann.me.id)
    assert first.header.arena != second.header.arena
    assert play_through(first.path).world.phase is facts.Phase.RESULTS
    fighter = play_through(second.path).world.fighters[ann.me.id]
    assert (fighter.x, fighter.y) == pytest.approx(ann.me.state.position(second.end), abs=0.02)


def test_a_full_file_is_continued_in_another(monkeypatch):
    monkeypatch.setattr(file, "LONGEST", 3000)
    record_bots(7)
    assert sorted(replay.end - replay.start for replay in map(load, shelf.paths())) == [700, 3000, 3000]


def test_a_disk_that_refuses_is_reported_and_play_goes_on(home):
    home.write_text("a file where the folder should be")
    show = DemoMatch(bots=2, seed=1)
    recorder = Recorder(show.world)
    for _ in range(5):
        show.update(0.1)
        recorder.update()
    recorder.close()
    assert isinstance(recorder.failure, OSError)


@pytest.mark.parametrize("tail", [b"", bytes(4096)])
def test_a_cut_recording_plays_up_to_the_cut(tmp_path, tail):
    whole, path = load(VERSION_1), tmp_path / "cut.brawl"
    data = VERSION_1.read_bytes()
    second_ends = data.index(whole.packed[1]) + len(whole.packed[1])
    for cut in (second_ends + (0 if tail else 100), second_ends + 2):
        path.write_bytes(data[:cut] + tail)
        assert play_through(path).world.time == whole.spans[1].end
        assert load(path).fault is Fault.CUT


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        pytest.param(None, Fault.UNREADABLE, id="missing"),
        pytest.param(b"", Fault.FOREIGN, id="nothing"),
        pytest.param(b"\x89PNG\r\n", Fault.FOREIGN, id="picture"),
        pytest.param(b"BRAWL REPLAY 3\n", Fault.OTHER_VERSION, id="later"),
        pytest.param(SIGNATURE, Fault.EMPTY, id="signature alone"),
        pytest.param(b"BRAWL REPLAY 1\n\xff\xff\xff\xff", Fault.EMPTY, id="lying length"),
        pytest.param(container.opening(b"\0\xdd\xff\xff\xff\xff"), Fault.DAMAGED, id="lying array"),
        pytest.param(one_chapter(b"x", end=2**40), Fault.TOO_LARGE, id="endless"),
        pytest.param(one_chapter(zlib.compress(bytes(2**22))), Fault.DAMAGED, id="unpacks too far"),
        pytest.param(one_chapter(zlib.compress(CODEC.encode(Chapter((), ())))), Fault.DAMAGED, id="no stage"),
        pytest.param(
            one_chapter(zlib.compress(CODEC.encode(Chapter((facts.MatchStarted(0, "", "x"),), ())))),
            Fault.DAMAGED,
            id="wrong arena",
        ),
    ],
)
def test_what_is_no_good_replay_is_refused_by_name(tmp_path, content, fault):
    path = tmp_path / "odd.brawl"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(ReplayError) as refusal:
        Playback(load(path))
    assert str(refusal.value).startswith(fault.format(file=path).removesuffix("."))


def test_an_oversized_file_is_refused(tmp_path):
    path = tmp_path / "huge.brawl"
    path.write_bytes(VERSION_1.read_bytes())
    os.truncate(path, file.MOST_BYTES + 100)
    with pytest.raises(ReplayError, match="32 MiB"):
        load(path)


def mutated(data, edits):
    changed = bytearray(data)
    for place, value in edits:
        changed[place % len(changed)] = value
    return bytes(changed)


@given(st.lists(st.tuples(st.integers(0, 2**16), st.integers(0, 255)), max_size=4), st.booleans())
def test_damage_inside_or_outside_a_chapter_plays_or_is_refused(tmp_path_factory, edits, inside):
    path = tmp_path_factory.getbasetemp() / "damaged.brawl"
    if inside:
        chapter = zlib.decompress(load(VERSION_1).packed[0])
        path.write_bytes(one_chapter(zlib.compress(mutated(chapter, edits)), end=6000))
    else:
        path.write_bytes(mutated(VERSION_1.read_bytes(), edits))
    with contextlib.suppress(ReplayError):
        playback = Playback(load(path))
        playback.update(4)
        playback.seek(playback.replay.end)
        assert playback.finished


@given(st.randoms(use_true_random=True))
def test_well_formed_nonsense_plays_or_is_refused(tmp_path_factory, dice):
    chapter = load(VERSION_1).chapter(1)
    pool = [*chapter.keyframe[1:], *chapter.facts]
    nonsense = [
        msgspec.structs.replace(fact, at=dice.choice([0, 1, 999, fact.at]))
        for fact in dice.choices(pool, k=150)
    ]
    keyframe = chapter.keyframe[: dice.randint(1, len(chapter.keyframe))]
    path = tmp_path_factory.getbasetemp() / "nonsense.brawl"
    path.write_bytes(one_chapter(zlib.compress(CODEC.encode(Chapter(keyframe, tuple(nonsense)))), end=12_000))
    with contextlib.suppress(ReplayError):
        assert play_through(path).finished
