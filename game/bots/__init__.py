"""Computer players. They read the world and give the same orders as a person."""

from game.bots.levels import Level
from game.bots.manager import BotManager

__all__ = ["BotManager", "Level"]
