"""The parts of an arena that take part in a fight: pits, crates and kegs, fire vents and spring pads."""
