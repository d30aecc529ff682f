"""The wire of the JSON framework in 《Unity3D网络游戏实战》.

    frame     uint16le length, then the payload
    payload   uint16le length of the name, the name, then a JSON object that repeats it as `protoName`

A message is a dataclass with the name of its C# class. A field is a bool, int, float, str, dataclass
or `list[X]`. Unknown keys are ignored, and a missing one takes its field's default.
"""

import dataclasses
import json
import math
from dataclasses import dataclass
from typing import Any

import msgspec

from net.errors import ProtocolError
from net.protocol.framing import LengthPrefix
from net.wires.wire import Plain, Wire

LARGEST_FRAME = 1024  # from a client; one byte more makes the book's server exit
_PING_FRAME = 34  # bytes
_CLOSING_TIME = 10.0  # seconds; a long burst takes many round trips to leave
_LARGEST_LENGTH = 2**15 - 1  # the book reads lengths as signed
_IDLE_TIMEOUT = 120.0  # seconds, as at both of the book's ends


@dataclass
class MsgPing:
    pass


@dataclass
class MsgPong:
    pass


@dataclass
class Undeclared:
    """Stands for a received message whose name is not among the wire's."""

    name: str


def json_wire(*kinds: type, interval: float = 30.0) -> Wire:
    """A wire for these dataclasses, on which clients ping every `interval` seconds."""
    return Wire(
        JsonCodec(MsgPing, MsgPong, *kinds),
        "json",
        framing=lambda limit: LengthPrefix(limit, 2, "little"),
        plain=Plain(MsgPing(), MsgPong(), interval, _IDLE_TIMEOUT, window=LARGEST_FRAME),
        largest_from_server=_LARGEST_LENGTH,
        largest_from_client=LARGEST_FRAME - 2,
        closing_time=_CLOSING_TIME,
    )


class JsonCodec:
    def __init__(self, *kinds: type) -> None:
        self._kinds = {kind.__name__: kind for kind in kinds}

    def encode(self, message: Any) -> bytes:
        name = type(message).__name__
        if name not in self._kinds:  # the book's server exits on a name that it does not know
            raise ValueError(f"{name} is not one of this wire's messages")
        fields = {"protoName": name} | dataclasses.asdict(message)
        body = json.dumps(fields, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
        payload = len(name.encode()).to_bytes(2, "little") + (name + body).encode(errors="replace")
        # A frame that leaves no room for a ping fills the server's read, which would otherwise cut the ping.
        nearly_full = 2 + len(payload) > LARGEST_FRAME - _PING_FRAME
        return payload.ljust(LARGEST_FRAME - 2) if nearly_full else payload

    def decode(self, payload: bytes) -> Any:
        end = 2 + int.from_bytes(payload[:2], "little")
        if not 2 < end <= len(payload):
            raise ProtocolError("a message has no name")
        name = payload[2:end].decode(errors="replace")
        if name not in self._kinds:
            return Undeclared(name)
        try:
            text = payload[end:].decode() or "{}"
            body = json.loads(text, object_hook=_drop_nulls, parse_float=_finite, parse_constant=_finite)
            return msgspec.convert(body, self._kinds[name])
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ProtocolError(f"{name} is not valid: {error}") from error


def _drop_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    """C# writes null for a string or an array that was never set, so null stands for the default."""
    return {key: value for key, value in fields.items() if value is not None}


def _finite(number: str) -> object:
    """NaN and the infinities become a value that no declared field accepts."""
    return float(number) if math.isfinite(float(number)) else ...
