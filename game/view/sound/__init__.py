"""What the player hears."""

from game.view.sound.mixer import Mixer as Sound

__all__ = ["Sound"]
