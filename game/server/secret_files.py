"""Files that hold a secret."""

import sys
from pathlib import Path

from game.common.files import FileError, read_text

_MOST_CHARACTERS = 4096


def require_owner_only(path: Path) -> None:
    """Raises FileError. Windows has no such permission bits, and a user's own folders are private there."""
    try:
        mode = path.stat().st_mode
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror})") from error
    if mode & 0o077 and sys.platform != "win32":
        raise FileError(path, "holds a secret, but is open to other users; run chmod 600 on it")


def read_secret(path: Path) -> str:
    """The file's one line. Raises FileError."""
    require_owner_only(path)
    secret = read_text(path, _MOST_CHARACTERS).strip()
    if not secret or "\n" in secret:
        raise FileError(path, "must hold the secret on one line, and nothing else")
    return secret
