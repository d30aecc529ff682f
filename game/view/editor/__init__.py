"""The arena editor's screens. What they edit is in `game.client.editor`."""
