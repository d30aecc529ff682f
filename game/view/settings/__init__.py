"""The player's choices, kept in `settings.json` in the user's folder."""

from game.view.settings.file import SettingsFile
from game.view.settings.model import ADDRESS_LIMIT, MOST_BOTS, RECENT_LIMIT, Settings

__all__ = ["ADDRESS_LIMIT", "MOST_BOTS", "RECENT_LIMIT", "Settings", "SettingsFile"]
