"""The folder of the user's own rule sets and arenas."""

import os
import subprocess
import sys
import threading

from game.client.party import shared_name
from game.sim.catalogue import own_folder, own_paths


def own_files(suffix: str) -> dict[str, str]:
    """Each file's path, and the name that the party sees."""
    return {str(path): shared_name(path, suffix) for path in own_paths(suffix)}


def open_folder() -> None:
    """In the system's file manager. Raises OSError."""
    own_folder().mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        os.startfile(own_folder())
    else:
        opener = subprocess.Popen(
            ["open" if sys.platform == "darwin" else "xdg-open", own_folder().resolve()]
        )
        threading.Thread(target=opener.wait, daemon=True).start()
