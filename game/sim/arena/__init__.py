"""Arenas: the grid of tiles, its text file, and pathfinding."""
