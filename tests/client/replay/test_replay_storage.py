"""Replays on a disk that fills up, is shared, is linked elsewhere, or changes a bit."""

import errno
import io
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from game.client.demo_match import DemoMatch
from game.client.replay import Fault, Playback, Recorder, ReplayError, container, load, recorder, shelf

VERSION_1 = Path(__file__).with_name("version-1.brawl")
LINKS = pytest.mark.skipif(os.name == "nt", reason="Windows lets few users make symbolic links")


@pytest.fixture(autouse=True)
def small(monkeypatch):
    monkeypatch.setattr(shelf, "KEPT", 3)
    monkeypatch.setattr(recorder, "CHAPTER_TIME", 200)


def record(chapters=1):
    show = DemoMatch("classic", bots=1, seed=1)
    recording = Recorder(show.world)
    for _ in range(2 * chapters + 1):
        show.update(0.1)
        recording.update()
    recording.close()
    return recording


def recorded(chapters=1, age=0):
    before = set(shelf.paths())
    assert record(chapters).failure is None
    (path,) = set(shelf.paths()) - before
    os.utime(path, (path.stat().st_mtime - age,) * 2)
    return path


def contents():
    return {path: path.read_bytes() for path in shelf.paths()}


def fill_disk(monkeypatch, room):
    """Each new file takes `room` bytes and no more."""

    class Cramped(io.FileIO):
        def write(self, data):
            if self.tell() >= room:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return super().write(data[: room - self.tell()])

    usual = Path.open

    def open_(path, mode="r", *rest, **options):
        return io.BufferedWriter(Cramped(path, "x")) if mode == "xb" else usual(path, mode, *rest, **options)

    monkeypatch.setattr(Path, "open", open_)


def test_only_our_own_oldest_automatic_recordings_give_way(home, tmp_path, monkeypatch):
    monkeypatch.setenv("BRAWL_HOME", str(tmp_path / "friend"))
    theirs = recorded(age=9000)
    monkeypatch.setenv("BRAWL_HOME", str(home))
    shutil.copytree(theirs.parent, shelf.folder())
    earlier = Path(shutil.copy(VERSION_1, shelf.folder() / "2020-01-01_120000_abcdef.brawl"))
    os.utime(earlier, (1, 1))
    marked = shelf.set_marked(recorded(age=8000), True)
    named = recorded(age=7000).rename(shelf.folder() / "My final.BRAWL")
    ours = [recorded(age=100 - number) for number in range(5)]
    assert set(shelf.paths()) == {shelf.folder() / theirs.name, earlier, marked, named, *ours[-3:]}
    unmarked = shelf.set_marked(marked, False)
    recorded()
    assert not unmarked.exists()


def test_a_new_recording_stays_when_the_clock_has_been_set_back():
    for _ in range(3):
        recorded(age=-9000)
    assert recorded().exists() and len(shelf.paths()) == 3


@pytest.mark.parametrize("room", [0, 20, 100])
def test_a_full_disk_removes_nothing_and_leaves_nothing(monkeypatch, room):
    for _ in range(3):
        recorded()
    before = contents()
    fill_disk(monkeypatch, room)
    assert [record().failure.errno for _ in range(2)] == [errno.ENOSPC] * 2
    assert contents() == before


@pytest.mark.parametrize(("short", "chapters"), [(5, 3), (50, 2)])
def test_a_disk_that_fills_in_mid_match_keeps_the_start_and_the_others(monkeypatch, short, chapters):
    (size,) = {recorded(3).stat().st_size for _ in range(3)}
    before = contents()
    fill_disk(monkeypatch, size - short)
    assert record(3).failure.errno == errno.ENOSPC
    (new,) = set(shelf.paths()) - set(before)
    assert (len(load(new).spans), load(new).fault) == (chapters, Fault.CUT)
    assert before.items() <= contents().items()


def test_several_windows_record_at_once():
    with ThreadPoolExecutor(4) as windows:
        assert [recording.failure for recording in windows.map(record, [2] * 12)] == [None] * 12
    recorded(2)
    assert [(len(replay.spans), replay.fault) for replay in map(load, shelf.paths())] == [(2, None)] * 3


def test_marking_never_overwrites():
    path = shelf.new_path()
    path.write_text("first")
    marked = shelf.set_marked(path, True)
    path.write_text("second")
    with pytest.raises(FileExistsError):
        shelf.set_marked(path, True)
    assert marked.read_text() == "first"


def test_marking_onto_another_disk_is_whole_or_not_at_all(monkeypatch):
    def rename(*_paths):
        raise OSError(errno.EXDEV, "another disk")

    def copy_a_part(_source, target, **_options):
        Path(target).write_bytes(b"BRAWL")
        raise OSError(errno.ENOSPC, "full")

    path, before = recorded(), contents()
    monkeypatch.setattr(os, "rename", rename)
    with monkeypatch.context() as full, pytest.raises(OSError, match="full"):
        full.setattr(shutil, "copyfile", copy_a_part)
        shelf.set_marked(path, True)
    assert contents() == before
    assert {shelf.set_marked(path, True): before[path]} == contents()


@LINKS
def test_the_folder_can_be_a_link(home, tmp_path):
    home.mkdir()
    shelf.folder().symlink_to(tmp_path / "elsewhere")
    for _ in range(4):
        recorded()
    assert shelf.folder().is_symlink() and len(list((tmp_path / "elsewhere").iterdir())) == 3


@LINKS
def test_a_linked_replay_is_never_pruned_and_survives_marking(home):
    link = recorded(age=9000)
    link.rename(home / "kept.brawl")
    link.symlink_to("../kept.brawl")
    for _ in range(4):
        recorded()
    assert load(shelf.set_marked(link, True)).spans == load(home / "kept.brawl").spans


def flips(data, places):
    for place in places:
        for bit in range(8):
            yield place, data[:place] + bytes([data[place] ^ 1 << bit]) + data[place + 1 :]


def test_every_flipped_bit_is_noticed_and_costs_one_chapter_at_most():
    path = recorded(3)
    whole, data = load(path), path.read_bytes()
    assert (whole.version, whole.fault, len(whole.spans)) == (2, None, 3)
    first_chapter = data.index(container.MARKER, len(container.SIGNATURE) + 1)
    framing = [at for at in range(len(data)) if at % 16 == 0 or container.MARKER in data[at - 30 : at + 4]]
    for place, flipped in flips(data, {*range(first_chapter), *framing}):
        path.write_bytes(flipped)
        if place < first_chapter:
            with pytest.raises(ReplayError):
                load(path)
            continue
        replay = load(path)
        assert len(set(replay.packed) & set(whole.packed)) >= 2
        if place >= len(data) - len(container.ending()):
            assert (replay.fault, replay.spans) == (Fault.CUT, whole.spans)
            continue
        assert replay.fault is Fault.DAMAGED
        with pytest.raises(ReplayError, match="is damaged"):
            Playback(replay).update(10)


def test_a_file_cut_anywhere_says_so():
    path = recorded(2)
    whole, data = load(path), path.read_bytes()
    ends = [data.index(packed) + len(packed) for packed in whole.packed]
    for size in range(len(container.SIGNATURE), len(data)):
        path.write_bytes(data[:size])
        if chapters := sum(end <= size for end in ends):
            assert (load(path).fault, load(path).spans) == (Fault.CUT, whole.spans[:chapters])
        else:
            with pytest.raises(ReplayError, match="before anything happened"):
                load(path)


def test_a_flipped_bit_between_the_chapters_of_version_1_loses_no_fact_unnoticed(tmp_path):
    whole, data, path = load(VERSION_1), VERSION_1.read_bytes(), tmp_path / "flipped.brawl"
    assert whole.fault is None
    places = [*range(len(b"BRAWL REPLAY 1\n") + 4)]
    start = len(places) + int.from_bytes(data[len(places) - 4 : len(places)])
    for packed in whole.packed:
        places += range(start, data.index(packed))
        start = data.index(packed) + len(packed)
    last_fact = max(fact.at for fact in whole.chapter(-1).facts)
    for _place, flipped in flips(data, places):
        path.write_bytes(flipped)
        try:
            replay = load(path)
            for index, span in enumerate(replay.spans):
                if span not in whole.spans or replay.packed[index] not in whole.packed:
                    replay.chapter(index)
        except ReplayError:
            continue
        assert (replay.packed, replay.start, replay.knock_outs) == (
            whole.packed,
            whole.start,
            whole.knock_outs,
        )
        assert replay.end >= last_fact
