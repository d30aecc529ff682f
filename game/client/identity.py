"""Who a player is to a server.

The user's folder holds one secret, which never leaves it. Each server is sent a different identity,
derived from that secret and from what the server has proved about itself. So a server knows a player who
comes back, and no two servers can tell that they have met the same one.
"""

import contextlib
import hmac
import secrets

from game.common.files import FileError, read_text
from game.common.folders import user_folder
from net.files import save_atomically

_PREFIX = "brawl-player-1-"  # the 1 is the format's version


def player_secret() -> bytes:
    """Made on first use. Where none can be kept, the player is a stranger at each visit."""
    path = user_folder() / "player_secret.txt"
    with contextlib.suppress(OSError, FileError):
        blank = path.exists() and not read_text(path, 1000).strip()
        if blank or not path.exists():
            save_atomically(path, f"{_PREFIX}{secrets.token_hex(32)}\n".encode(), overwrite=blank)
        return read_text(path, 1000).strip().lower().encode()
    return b""


def identity_for(secret: bytes, server_credential: str) -> bytes:
    return hmac.digest(secret, server_credential.encode(), "sha256") if secret else b""
