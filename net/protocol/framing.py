"""Framing: TCP splits and joins writes freely, so by default a 4-byte big-endian length leads a payload."""

from typing import Literal, Protocol

from net.errors import ProtocolError


class Framing(Protocol):
    """One connection's framing. It may keep state between reads."""

    def frame(self, payload: bytes) -> bytes: ...

    def feed(self, data: bytes) -> list[bytes]:
        """The payloads that `data` completes. Raises ProtocolError."""


class LengthPrefix:
    def __init__(self, limit: int, width: int = 4, byteorder: Literal["big", "little"] = "big") -> None:
        """`limit` is the largest payload that is accepted."""
        self._limit = limit
        self._width = width
        self._byteorder = byteorder
        self._buffer = bytearray()

    def frame(self, payload: bytes) -> bytes:
        return len(payload).to_bytes(self._width, self._byteorder) + payload

    def feed(self, data: bytes) -> list[bytes]:
        buffer, width = self._buffer, self._width
        buffer += data
        payloads = []
        while len(buffer) >= width:
            length = int.from_bytes(buffer[:width], self._byteorder)
            if length > self._limit:
                raise ProtocolError(f"a frame of {length:,} bytes is over the limit of {self._limit:,}")
            if len(buffer) < width + length:
                break
            payloads.append(bytes(buffer[width : width + length]))
            del buffer[: width + length]
        return payloads
