"""The code that owns sockets and threads, and moves the protocol's bytes."""
