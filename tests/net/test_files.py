"""Saving, on disks that fill up and beside other writers."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from net import files
from net.files import save_atomically
from tests.support.disks import act_as_exfat, room_for

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and permission bits")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved"


def test_a_full_disk_leaves_the_old_file_and_no_draft(path):
    path.write_bytes(b"old")
    with pytest.raises(OSError), room_for(10):
        save_atomically(path, b"new" * 10)
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


@posix_only
def test_a_link_stays_and_its_file_keeps_its_mode_and_owner(path, tmp_path):
    (real := tmp_path / "real").write_bytes(b"old")
    real.chmod(0o664)
    if os.geteuid() == 0:
        os.chown(real, 1234, 5678)
    before = real.stat()
    path.symlink_to("real")
    save_atomically(path, b"new")
    after = real.stat()
    assert path.is_symlink() and real.read_bytes() == b"new"
    assert (after.st_mode, after.st_uid, after.st_gid) == (before.st_mode, before.st_uid, before.st_gid)


@posix_only
@pytest.mark.parametrize("overwrite", [True, False])
def test_a_link_to_a_file_that_is_yet_to_be_made(path, tmp_path, overwrite):
    path.symlink_to(real := tmp_path / "disk" / "real")
    with pytest.raises(FileNotFoundError):
        save_atomically(path, b"new", overwrite)
    real.parent.mkdir()
    save_atomically(path, b"new", overwrite)
    assert path.is_symlink() and real.read_bytes() == b"new" and real.stat().st_mode & 0o777 == 0o600


@posix_only
def test_what_is_no_ordinary_file_is_never_replaced(path, tmp_path):
    os.mkfifo(transport := tmp_path / "transport")
    path.symlink_to(transport)
    with os.fdopen(os.open(transport, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save_atomically(path, b"new")
        assert reader.read() == b"new" and transport.is_fifo()
    (loop := tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError):
        save_atomically(loop, b"new")
    assert loop.is_symlink()


def test_of_several_who_make_a_file_on_exfat_all_read_the_first(path, monkeypatch):
    act_as_exfat(monkeypatch)
    together = threading.Barrier(6)

    def make(number):
        together.wait()
        save_atomically(path, b"%d" % number, overwrite=False)
        return path.read_bytes()

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(make, range(6)))) == 1
    save_atomically(path, b"later")
    assert path.read_bytes() == b"later"


def test_a_lock_that_is_never_given_up_is_named(path, monkeypatch):
    monkeypatch.setattr(files, "locked", partial(files.locked, seconds=0.05))
    with files.locked(path), ThreadPoolExecutor() as pool:
        error = pool.submit(save_atomically, path, b"new", False).exception()
    assert "locked" in error.strerror and not path.exists()


def test_a_file_that_windows_holds_for_a_moment_is_saved(path, monkeypatch):
    replace, refusals = os.replace, [PermissionError(), PermissionError()]

    def replace_when_free(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", replace_when_free)
    save_atomically(path, b"new")
    assert path.read_bytes() == b"new"
