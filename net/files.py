"""Saving that survives a crash, a full disk and a second writer."""

import contextlib
import errno
import itertools
import os
import stat
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

_BUSY_PAUSES = (0.01, 0.05, 0.2)  # seconds

Stamp = tuple[int, ...] | None


def save_atomically(path: Path, data: bytes, overwrite: bool = True) -> None:
    """Write `path` whole or not at all. Raises OSError.

    A symbolic link stays, and the file that it names is written. That file keeps its owner and mode; only
    the owner may read a new one. Without `overwrite`, a file that exists by now is left as it is.
    """
    # A hard link would need no lock, but exFAT has none.
    with contextlib.nullcontext() if overwrite else locked(path):
        if overwrite or not path.exists():
            _write(_target_of(path), data)


def keep_copy(path: Path) -> Path:
    """Copy a damaged file to a name beside it, unless it has such a copy already. Raises OSError.

    Moving the file would break a link to it, or take it from under an editor.
    """
    names = (path.with_stem(f"{path.stem}.damaged-{number}") for number in itertools.count(1))
    data = path.read_bytes()
    kept = next(name for name in names if not name.exists() or name.read_bytes() == data)
    save_atomically(kept, data)
    return kept


@contextlib.contextmanager
def locked(path: Path, seconds: float = 5.0) -> Iterator[None]:
    """Wait for other threads and processes that lock this file, by any link to it. Raises OSError."""
    import filelock  # slow to import, and most runs save nothing

    target = _target_of(path)
    target.parent.stat()  # filelock would make the folder, though it may be a disk that is not mounted
    try:
        held = filelock.FileLock(target.with_name(f".{target.name}.lock")).acquire(seconds, 0.01)
    except filelock.Timeout as error:
        raise TimeoutError(errno.ETIMEDOUT, "another program keeps it locked", str(path)) from error
    with held:
        yield


def stamp_of(path: Path) -> Stamp:
    """Changes whenever the file does; None if there is none."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return (0,)  # reading it will say what is wrong
    return status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _target_of(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return Path(os.path.realpath(path))


def _write(target: Path, data: bytes) -> None:
    try:
        old = target.stat()
    except FileNotFoundError:
        old = None
    if old and not stat.S_ISREG(old.st_mode):  # a device, such as /dev/null, must never be replaced
        target.write_bytes(data)
        return
    descriptor, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    temporary = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            if old:
                _copy_permissions(old, descriptor)
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        _replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)
    _sync_folder(target.parent)


def _copy_permissions(old: os.stat_result, descriptor: int) -> None:
    """As far as this user and this file system allow."""
    if sys.platform != "win32":
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with contextlib.suppress(OSError):
                os.fchown(descriptor, owner, group)
        with contextlib.suppress(OSError):
            os.fchmod(descriptor, stat.S_IMODE(old.st_mode))


def _replace(temporary: Path, target: Path) -> None:
    """Windows refuses for as long as a reader or a virus scanner has either file open."""
    for pause in _BUSY_PAUSES:
        with contextlib.suppress(PermissionError):
            temporary.replace(target)
            return
        time.sleep(pause)
    temporary.replace(target)


def _sync_folder(folder: Path) -> None:
    """So that the new name outlasts a power cut. Windows and some file systems cannot do this."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
