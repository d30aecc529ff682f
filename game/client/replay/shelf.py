"""Where replays are stored, and which old ones are removed (the retention policy).

A file's name cannot show whose it is, because a friend's Brawl names its recordings as ours does. So
each of our own gets a receipt: an empty file of the same name in another folder. Only a replay with a
receipt is ever removed. Receipts need no lock, and losing one only keeps a replay for longer.
"""

import contextlib
import errno
import os
import secrets
import shutil
import time
from pathlib import Path

from game.common.folders import user_folder

KEPT = 30  # automatic recordings
_SUFFIX = ".brawl"


def folder(marked: bool = False) -> Path:
    return user_folder() / "replays" / ("marked" if marked else "")


def paths() -> list[Path]:
    found = [*folder().glob("*"), *folder(marked=True).glob("*")]
    return [path for path in found if path.suffix.lower() == _SUFFIX and path.is_file()]


def is_marked(path: Path) -> bool:
    return path.parent == folder(marked=True)


def set_marked(path: Path, marked: bool) -> Path:
    """Returns where the replay is now. Raises OSError."""
    target = _made(folder(marked)) / path.name
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    if path.is_symlink():  # a relative link would point elsewhere from its new folder
        target.symlink_to(path.resolve())
        path.unlink()
        return target
    try:
        shutil.move(path, target)  # copies, if one of the folders is a link to another disk
    except OSError:
        if path.exists():
            target.unlink(missing_ok=True)
        raise
    return target


def new_path() -> Path:
    """For a recording. Raises OSError."""
    return _made(folder()) / f"{time.strftime('%Y-%m-%d_%H%M%S')}_{secrets.token_hex(3)}{_SUFFIX}"


def claim(path: Path) -> None:
    """Note that `path` is an automatic recording of our own."""
    with contextlib.suppress(OSError):
        (_made(_receipts()) / path.name).touch()


def prune(newest: Path) -> None:
    """Remove our oldest automatic recordings. `newest` stays, even if the clock has been set back."""
    ours = []
    for receipt in _receipts().glob(f"*{_SUFFIX}"):
        path = folder() / receipt.name
        with contextlib.suppress(OSError):  # another window may be pruning too
            if path.is_file() and not path.is_symlink():
                ours.append((path == newest, path.stat().st_mtime, path))
            elif not (folder(marked=True) / receipt.name).exists():
                receipt.unlink()
    for *_, path in sorted(ours, reverse=True)[KEPT:]:
        with contextlib.suppress(OSError):  # on Windows, another window may be holding it
            path.unlink()
            (_receipts() / path.name).unlink()


def _receipts() -> Path:
    """Outside the replays' folder, so that copying a friend's whole folder brings none along."""
    return user_folder() / "replay-receipts-1"


def _made(path: Path) -> Path:
    Path(os.path.realpath(path)).mkdir(parents=True, exist_ok=True)  # a link's target may not exist yet
    return path
