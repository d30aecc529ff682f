"""Where the game's own files and the user's files are."""

import os
from pathlib import Path

import platformdirs

ASSETS = Path(__file__).resolve().parents[2] / "assets"


def user_folder() -> Path:
    """Holds settings, fingerprints, replays, and a server's identity and bans. May not exist yet."""
    if home := os.environ.get("BRAWL_HOME"):
        return Path(home)
    return platformdirs.user_data_path("brawl", appauthor=False)
