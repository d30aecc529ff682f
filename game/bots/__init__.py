"""Computer players. They read the world and give the same orders as a person."""

from game.bots.crew import Crew
from game.bots.skill import Level

__all__ = ["Crew", "Level"]
