"""What makes a slow, lossy link feel local. docs/netcode.md walks through these in order."""
