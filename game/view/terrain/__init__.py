"""All that moves on the terrain. Its tiles at rest are painted with the ground, in art/ground.py."""
