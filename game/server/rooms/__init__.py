"""Play: rooms, their players, and snapshot delivery."""
