"""Makes sockets behave as they do on other systems."""

import errno
import selectors
import socket


def select_as_on_windows(monkeypatch, most=512):
    class Limited(selectors.SelectSelector):
        def select(self, timeout=None):
            if len(self.get_map()) > most:
                raise ValueError("too many file descriptors in select()")
            if not self.get_map():
                raise OSError(10022, "An invalid argument was supplied")
            return super().select(timeout)

    monkeypatch.setattr(selectors, "DefaultSelector", Limited)


def fail_binds(monkeypatch, code, when):
    """A bind fails with this error number if `when(sock, host, port)`. Returns those that did."""
    bind, failed = socket.socket.bind, []

    def picky(sock, address):
        if when(sock, *address[:2]):
            failed.append(address)
            raise OSError(code, "refused by the test")
        bind(sock, address)

    monkeypatch.setattr(socket.socket, "bind", picky)
    return failed


def occupy_as_on_windows_and_macos(monkeypatch, address, kind=socket.SOCK_STREAM):
    """Another program has this address, and only a bind to the very same one fails."""
    fail_binds(monkeypatch, errno.EADDRINUSE, lambda sock, *wanted: (wanted, sock.type) == (address, kind))
