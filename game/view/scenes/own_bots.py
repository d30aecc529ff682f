"""The user's own bots in a game that this window serves."""

from collections.abc import Sequence
from pathlib import Path

from game.client.bot_process import BotProcess
from game.view.notices import Notices
from game.view.text.language import _


class OwnBots:
    def __init__(self, files: Sequence[Path], notices: Notices) -> None:
        self._waiting = files
        self._notices = notices
        self.running: list[BotProcess] = []

    def start(self, address: str, fingerprint: str, room: str, password: str) -> None:
        """Once the player has opened the room. They stay when the player joins it again."""
        self.running += [BotProcess(file, address, fingerprint, room, password) for file in self._waiting]
        self._waiting = ()

    def update(self) -> None:
        for bot in [bot for bot in self.running if bot.ended]:
            self.running.remove(bot)
            cause = _("It did not return in time.") if bot.stalled else bot.last_words
            words = _("Your bot {name} has stopped. {cause}").format(name=bot.file.name, cause=cause)
            self._notices.add(words.strip())

    def close(self) -> None:
        for bot in self.running:
            bot.close()
