"""Fighting: characters and their abilities, what those put into the world, and whom that hits."""
