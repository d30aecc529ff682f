"""The rules of the game. No pygame, socket, clock or unseeded random."""
