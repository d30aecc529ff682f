import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from game.view.profile import Profile, Record
from tests.support.disks import room_for

WIN = {"monk": {"matches": 1, "wins": 1}}
GOOD = '{"version": 1, "characters": {"monk": {"matches": 4}}}'


@pytest.fixture
def path(home):
    home.mkdir(exist_ok=True)
    return home / "profile.json"


def copies(path):
    return [copy.read_bytes() for copy in path.parent.glob("profile.damaged-*.json")]


def test_windows_that_save_at_once_lose_nothing(path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda profile: profile.add(WIN), [Profile() for _ in range(8)]))
    assert Profile().record("monk") == Record(matches=8, wins=8)
    assert json.loads(path.read_bytes())["version"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it(path, encoding):
    text = '\r\n{"Characters": {" Monk": {"MATCHES": "4", "wins": 2.0, "Note": "ok"}},\r\n"Mine": 1}\r\n'
    path.write_bytes(text.encode(encoding))
    profile = Profile()
    profile.add(WIN)
    assert (Profile().record("monk"), profile.take_notices()) == (Record(matches=5, wins=3), [])
    saved = json.loads(path.read_bytes())
    assert (saved["Mine"], saved["characters"]["monk"]["Note"]) == (1, "ok")


@pytest.mark.parametrize(
    "text", ["", GOOD[:30], "[]", "[" * 10**5, " " * 2**21, '{"characters": 3}'], ids=range(6)
)
def test_a_damaged_file_is_kept_and_told_of_once(path, text):
    path.write_text(text)
    profile = Profile()
    profile.add(WIN)
    (notice,) = profile.take_notices()
    assert "profile.damaged-1.json" in notice
    assert (copies(path), Profile().record("monk").wins) == ([text.encode()], 1)


@pytest.mark.parametrize(
    "value", ["-1", "1.5", "true", "null", '"many"', "NaN", "1e999", "[]", '0, "WINS": 0']
)
def test_one_wrong_figure_costs_no_other(path, value):
    path.write_text(text := GOOD.replace("4", f'4, "wins": {value}'))
    profile = Profile()
    profile.add(WIN)
    assert "wins" in profile.take_notices()[0]
    assert (copies(path), Profile().record("monk")) == ([text.encode()], Record(matches=5, wins=1))


def test_damage_done_while_it_is_open_is_mended_from_memory(path):
    path.write_text(GOOD)
    profile = Profile()
    path.write_text(GOOD[:9])
    profile.add(WIN)
    assert Profile().record("monk").matches == 5


def test_a_full_disk_loses_neither_the_old_nor_the_new(path):
    path.write_text(GOOD)
    profile = Profile()
    with room_for(20):
        profile.add(WIN)
    assert path.read_text() == GOOD
    assert "cannot be saved" in profile.take_notices()[0]
    profile.add({})
    assert Profile().record("monk") == profile.record("monk") == Record(matches=5, wins=1)


def test_a_link_stays_a_link(path, tmp_path):
    (target := tmp_path / "synced.json").write_text(GOOD)
    path.symlink_to(target)
    Profile().add(WIN)
    assert path.is_symlink() and json.loads(target.read_bytes())["characters"]["monk"]["matches"] == 5


def test_a_later_version_keeps_what_is_unknown(path):
    path.write_text('{"version": 2, "medals": [1], "characters": {"monk": {"wins": 1, "rank": 3}}}')
    profile = Profile()
    profile.add(WIN)
    saved = json.loads(path.read_bytes())
    assert (saved["version"], saved["medals"], saved["characters"]["monk"]["rank"]) == (2, [1], 3)
    assert Profile().record("monk").wins == 2
    assert "later Brawl" in profile.take_notices()[0]
    path.write_text(unknown := '{"version": 2, "characters": [{"name": "monk"}]}')
    profile.add(WIN)
    assert path.read_text() == unknown
