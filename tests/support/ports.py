"""Ports for programs that must be told theirs."""

import contextlib
import socket


@contextlib.contextmanager
def reserved_port():
    """A TCP port that the system gives to nobody else, though a server that asks for it by number gets it.

    A port that is only found free and then released can go to another test before the server binds it.
    """
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("", 0))  # BSD shares a port only between a wildcard and a specific address
        yield holder.getsockname()[1]
