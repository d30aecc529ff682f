"""Files that hold a secret."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path

from game.common.files import FileError, read_text
from game.server import log

_MOST_CHARACTERS = 4096


def require_owner_only(path: Path) -> None:
    """Raises FileError. Windows has no such permission bits, and a user's own folders are private there."""
    try:
        facts = path.stat()
    except OSError as error:
        raise FileError(path, f"cannot be read ({error.strerror})") from error
    if sys.platform != "win32" and facts.st_mode & 0o077:
        if _lacks_permissions(path.parent):
            remedy = "move it to another disk, or mount this one with umask=077"
            raise FileError(path, f"holds a secret, but its disk opens every file to other users; {remedy}")
        advice = "run" if os.geteuid() in (0, facts.st_uid) else "give it to this user with chown, and run"
        raise FileError(path, f"holds a secret, but is open to other users; {advice} chmod 600 on it")


def make_owner_only(path: Path) -> None:
    """For a file of our own making, which a restored backup may have left open to others."""
    if sys.platform != "win32" and path.stat().st_mode & 0o077:
        with contextlib.suppress(OSError):  # a read-only folder, or a file system without permissions
            path.chmod(0o600)
        now = "still is" if path.stat().st_mode & 0o077 else "no longer is"
        log.warning("%s holds a secret and was open to other users; it %s", path, now)


def read_secret(path: Path) -> str:
    """The file's one line. Raises FileError."""
    require_owner_only(path)
    secret = read_text(path, _MOST_CHARACTERS).strip()
    if not secret or "\n" in secret:
        raise FileError(path, "must hold the secret on one line, and nothing else")
    return secret


def _lacks_permissions(folder: Path) -> bool:
    """As exFAT does, where chmod is no help."""
    try:
        with tempfile.TemporaryFile(dir=folder) as private:
            return bool(os.fstat(private.fileno()).st_mode & 0o077)
    except OSError:
        return False
