"""The files of fingerprints and of a server's identity, through all that can happen to a file."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from net import Failure, KnownHosts
from net.identity import Identity
from tests.support.certificates import certify
from tests.support.disks import act_as_exfat, room_for

A, B, C = "a" * 64, "b" * 64, "c" * 64
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and permission bits")


@pytest.fixture
def known(tmp_path):
    return KnownHosts(tmp_path / "known.txt")


def test_a_full_disk_leaves_the_fingerprints_as_they_were(known):
    known.remember("old:1", A)
    before = known.path.read_bytes()
    with pytest.raises(Failure, match="cannot be written"), room_for(len(before) + 20):
        known.remember("new:2", B)
    assert known.path.read_bytes() == before


@pytest.mark.parametrize("server", ["cut.example:22", "[2001:db8::1]:22"])
def test_a_line_that_was_cut_short_costs_no_other_server(known, server):
    whole = f"version 1\nold:1 {A}\n{server} {B}"
    for length in [*range(10), *range(whole.index(server), len(whole) - 60)]:
        known.path.write_text(whole[:length])
        known.remember("new:3", C)
        assert (known.get("old:1"), known.get("new:3")) == (A if length > 10 else None, C)
        assert known.path.read_text().startswith("version 1\n")
    with pytest.raises(Failure, match="Line 3"):
        known.get(server)
    known.remember(server, B)
    assert known.get(server) == B


@pytest.mark.parametrize("text", ["version 2\n", f"host {A}", f"host\nother:1 {A}\n"])
def test_a_line_that_could_be_for_any_server_stops_them_all(known, text):
    known.path.write_text(text)
    with pytest.raises(Failure, match="Line 1"):
        known.remember("host:1", B, replace=False)
    assert known.path.read_text() == text


def test_processes_that_remember_at_once_lose_nothing_and_agree(known):
    script = """
import pathlib, sys, net
known = net.KnownHosts(pathlib.Path(sys.argv[1]))
print(flush=True), input()
print(known.remember("shared:1", sys.argv[2] * 64, replace=False))
for port in range(15):
    known.remember(f"{sys.argv[2]}:{port}", sys.argv[2] * 64)
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", script, known.path, x], **pipes) for x in "abc"]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor(3) as pool:
        answers = set(pool.map(lambda writer: writer.communicate("\n", 60)[0].strip(), writers))
    assert answers == {known.get("shared:1")}
    assert all(known.get(f"{x}:{port}") == x * 64 for x in "abc" for port in range(15))


@posix_only
def test_a_hand_edit_behind_a_link_counts_at_once_and_is_kept(known, tmp_path):
    known.path.symlink_to(real := tmp_path / "real.txt")
    known.remember("old:1", A)
    real.write_bytes(edited := f"version 1\r\nOld:1  {B}\r\n#家里".encode())
    real.chmod(0o644)
    known.remember("new:2", C)
    assert known.get("old:1") == B and real.read_bytes() == edited + f"\r\nnew:2 {C}\r\n".encode()
    assert known.path.is_symlink() and real.stat().st_mode & 0o777 == 0o644


def test_servers_that_start_together_on_exfat_share_one_identity(tmp_path, monkeypatch):
    act_as_exfat(monkeypatch)
    with ThreadPoolExecutor(4) as pool:
        made = pool.map(Identity.load_or_create, [tmp_path / "identity.pem"] * 4)
        assert len({identity.fingerprint for identity in made}) == 1


def test_a_full_disk_leaves_no_half_of_an_identity(tmp_path):
    with pytest.raises(Failure, match="cannot be written"), room_for(300):
        Identity.load_or_create(tmp_path / "identity.pem")
    assert not (tmp_path / "identity.pem").exists()


@posix_only
def test_an_identity_behind_a_broken_link_is_not_made_anew(tmp_path):
    (link := tmp_path / "identity.pem").symlink_to("elsewhere.pem")
    with pytest.raises(Failure, match="cannot be read"):
        Identity.load_or_create(link)
    assert Identity.load_or_create(tmp_path / "elsewhere.pem").fingerprint == Identity(link).fingerprint


def test_a_self_made_identity_stays_while_its_server_runs(tmp_path):
    identity = Identity.load_or_create(path := tmp_path / "identity.pem")
    before = identity.fingerprint
    path.unlink()
    assert Identity.load_or_create(path).fingerprint != identity.fingerprint == before


def test_a_renewal_is_taken_up_only_once_it_is_whole(tmp_path, caplog):
    chain, key, new = (tmp_path / name for name in ("chain.pem", "key.pem", "new.pem"))
    certify(chain, "localhost")
    key.write_bytes(chain.read_bytes())
    identity = Identity(chain, key)
    before = identity.fingerprint
    certify(new, "localhost", days_left=200)
    chain.unlink()
    assert identity.fingerprint == before
    for part in (b"", new.read_bytes()[:200], new.read_bytes()):
        chain.write_bytes(part)
        assert identity.fingerprint == identity.fingerprint == before
    assert caplog.text.count("is kept") == 4 and "mismatch" in caplog.text
    key.write_bytes(new.read_bytes())
    assert (identity.fingerprint, identity.expires) == (Identity(new).fingerprint, Identity(new).expires)
