"""The folder of the user's own rule sets and arenas."""

import os
import subprocess
import sys
import threading
from pathlib import Path

from game.client.party import shared_name
from game.common.folders import user_folder


def folder() -> Path:
    return user_folder() / "custom"


def own_files(suffix: str) -> dict[str, str]:
    """Each file's path, and the name that the party sees. Hidden files are an editor's or the system's."""
    try:
        paths = sorted(folder().iterdir())
    except OSError:
        return {}
    wanted = (path for path in paths if path.suffix.lower() == suffix and not path.name.startswith("."))
    return {str(path): shared_name(path, suffix) for path in wanted if path.is_file()}


def open_folder() -> None:
    """In the system's file manager. Raises OSError."""
    folder().mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        os.startfile(folder())
    else:
        opener = subprocess.Popen(["open" if sys.platform == "darwin" else "xdg-open", folder().resolve()])
        threading.Thread(target=opener.wait, daemon=True).start()
