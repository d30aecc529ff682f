"""Code that both the client and the server use."""
