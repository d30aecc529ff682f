"""Small reads must not stay in malloc's heap as the stubs of larger blocks: see net/shells/sockets.py."""

import ctypes
import selectors
import socket
import sys

import pytest

from net.protocol.framing import LengthPrefix
from net.protocol.stream import Stream
from net.shells.sockets import TcpTransport, each_datagram, open_udp
from tests.support.live import wait_for

MALLINFO = getattr(ctypes.CDLL(None), "mallinfo2", None) if sys.platform == "linux" else None
READS = 2000
PAYLOAD = bytes(200)

pytestmark = pytest.mark.skipif(not MALLINFO, reason="needs glibc's statistics")


class Statistics(ctypes.Structure):
    _fields_ = [("before", ctypes.c_size_t * 7), ("in_use", ctypes.c_size_t), ("after", ctypes.c_size_t * 2)]


def heap_bytes_for_each(read):
    MALLINFO.restype = Statistics
    before = MALLINFO().in_use
    kept = [read() for _ in range(READS)]
    assert set(kept) == {PAYLOAD}
    return (MALLINFO().in_use - before) / READS


def test_datagrams():
    with open_udp(socket.AF_INET, ("127.0.0.1", 0)) as sock:

        def read():
            sock.sendto(PAYLOAD, sock.getsockname())
            return wait_for(lambda: list(each_datagram(sock)))[0][0]

        assert heap_bytes_for_each(read) < len(PAYLOAD) / 2


def test_a_stream():
    near, far = socket.socketpair()
    with near, far, selectors.DefaultSelector() as selector:
        transport = TcpTransport(near, Stream(LengthPrefix(1000)), selector, lambda: None)
        assert heap_bytes_for_each(lambda: far.send(PAYLOAD) and transport.read()) < len(PAYLOAD) / 2
