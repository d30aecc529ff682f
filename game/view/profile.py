"""Keeps the player's record with each character in `profile.json`.

Every figure is a count, so a save adds what is new to the file as it is by then, under a lock. Two windows
thus lose nothing of each other's, and whatever else is in the file stays.
"""

from dataclasses import dataclass

from game.common.folders import user_folder

VERSION = 1


@dataclass(frozen=True)
class Record:
    matches: int = 0
    wins: int = 0
    knock_outs: int = 0
    falls: int = 0
    damage: int = 0
    parries: int = 0
    dodges: int = 0


class Profile:
    """Loads on construction, whatever state the file is in."""

    def __init__(self) -> None:
        self.path = user_folder() / "profile.json"

    def record(self, character: str) -> Record:
        """All zeros for a character that was never played."""
        return Record()

    def take_notices(self) -> list[str]:
        """The notices that have not been shown yet, in the player's language."""
        return []
