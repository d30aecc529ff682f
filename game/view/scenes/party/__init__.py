"""What a player sees inside a party, and the votes of a public room."""
