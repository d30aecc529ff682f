"""A player without a window."""
