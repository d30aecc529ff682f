"""The dojo: a course that teaches the moves, free practice, and the show on the character screen."""
