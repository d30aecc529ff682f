"""Writing arenas so that no file is lost: a new one takes a free name, and a replaced one is kept."""

import contextlib
import errno
import hashlib
import itertools
import os
import re
from dataclasses import replace
from pathlib import Path

from game.client.editor.design import Design
from game.common.files import FileError
from game.common.text import ROOM_LIMIT
from game.sim.catalogue import ARENAS, folded, load_arena, own_folder, own_paths, title_of
from net.files import save_atomically

_FORBIDDEN = re.compile(r'[<>:"/\\|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])(?= *(\.|$))", re.IGNORECASE)


def file_stem(name: str) -> str:
    """One that Windows, macOS and Linux all take, and that is neither hidden nor like an option."""
    stem = _FORBIDDEN.sub("-", name).strip(". -") or "arena"
    return f"{device[0]}_{stem[device.end() :]}" if (device := _DEVICE.match(stem)) else stem


def digest_of(path: Path) -> str:
    """Empty if there is no such file. Raises OSError."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return ""


def save_new(design: Design) -> tuple[Path, Design]:
    """Into the user's folder, with a number after the name if that is taken. Raises OSError."""
    own_folder().mkdir(parents=True, exist_ok=True)
    names = [name for key in ARENAS for name in (key, load_arena(key).name)]
    names += [name for path in own_paths(".txt") for name in (path.stem, title_of(path))]
    taken = set(map(folded, names))
    wanted, number = design.name, 1
    while True:
        path = own_folder() / f"{file_stem(design.name)}.txt"
        if taken.isdisjoint({folded(design.name), folded(path.stem)}) and _create(path, design.text.encode()):
            return path, design
        number += 1
        design = replace(design, name=f"{wanted[: ROOM_LIMIT - len(f' {number}')].rstrip()} {number}")


def save_over(path: Path, design: Design, keep_old: bool) -> Path | None:
    """Returns where the old file is kept, if it is. Raises OSError."""
    kept = None
    if path.exists():
        if not os.access(path, os.W_OK):  # replacing a file would get round its being read-only
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
        if keep_old:
            names = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
            kept = next(name for name in names if _create(name, path.read_bytes()))
    save_atomically(path, design.text.encode())
    return kept


def keep_arena(design: Design) -> Path:
    """A copy of someone else's, unless the user has that very one already. Raises OSError."""
    for path in own_paths(".txt"):
        with contextlib.suppress(FileError):
            own = load_arena(str(path))
            if (own.theme, own.rows) == (design.theme, design.rows):
                return path
    return save_new(design)[0]


def _create(path: Path, data: bytes) -> bool:
    """False if the name is taken. The empty file claims it, so that another editor cannot."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    try:
        save_atomically(path, data)
    except OSError:
        path.unlink(missing_ok=True)
        raise
    return True
