"""A party is a room with an owner, a lobby and an invite."""
