"""Where replays are kept. Marking one moves it to a folder from which nothing is ever removed."""

import contextlib
import errno
import os
import re
import secrets
import time
from pathlib import Path

from game.common.folders import user_folder

KEPT = 30  # automatic recordings
_SUFFIX = ".brawl"
_AUTOMATIC = re.compile(r"\d{4}-\d\d-\d\d_\d{6}_[0-9a-f]{6}\.brawl")


def folder(marked: bool = False) -> Path:
    return user_folder() / "replays" / ("marked" if marked else "")


def paths() -> list[Path]:
    found = [*folder().glob("*"), *folder(marked=True).glob("*")]
    return [path for path in found if path.suffix.lower() == _SUFFIX and path.is_file()]


def is_marked(path: Path) -> bool:
    return path.parent == folder(marked=True)


def set_marked(path: Path, marked: bool) -> Path:
    """Returns where the replay is now. Raises OSError."""
    target = folder(marked) / path.name
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    return path.rename(target)


def new_path() -> Path:
    """For a recording. The oldest automatic ones give way to it; a file that a player named stays."""
    folder().mkdir(parents=True, exist_ok=True)
    automatic = [path for path in folder().iterdir() if _AUTOMATIC.fullmatch(path.name)]
    with contextlib.suppress(OSError):  # another window may hold one, or have removed it just now
        for path in sorted(automatic, key=lambda path: (path.stat().st_mtime, path), reverse=True)[
            KEPT - 1 :
        ]:
            path.unlink()
    return folder() / f"{time.strftime('%Y-%m-%d_%H%M%S')}_{secrets.token_hex(3)}{_SUFFIX}"
