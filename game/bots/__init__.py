"""Computer players. They read the world and give the same orders as a person."""

from game.bots.manager import BotManager
from game.common.choices import Level

__all__ = ["BotManager", "Level"]
