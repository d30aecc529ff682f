"""Typed messages on MessagePack, each declared once and checked on decode.

    payload   type id (1 byte), then an array of the fields in declared order
    nested    a message inside another is one array: its type id, then its fields

A field is a bool, int, float, str, bytes, enum, message, union of messages, or `tuple[X, ...]`.
Its declared type fixes how deep a payload may nest.
"""

import dataclasses
import enum
import operator
import sys
import threading
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, TypeVar, dataclass_transform

import msgpack

from net.errors import ProtocolError

MOST_ITEMS = 8192  # in any one array
_HARMLESS_BYTES = 256  # no header may claim more items than there are bytes, so these reserve under 200 kB

Check = Callable[[Any], Any]


@dataclasses.dataclass(frozen=True)
class Range:
    """Annotates a number with its bounds, both included."""

    low: float
    high: float


@dataclasses.dataclass(frozen=True)
class Size:
    """Annotates a string, bytes or tuple with the bounds of its length."""

    most: int
    least: int = 0


class Message:
    __slots__ = ()
    TYPE_ID: ClassVar[int]
    RELIABLE: ClassVar[bool]
    flatten: ClassVar[Callable[[Any], tuple[Any, ...]]]


M = TypeVar("M", bound=Message)


@dataclass_transform()
def message(type_id: int, *, reliable: bool = True) -> Callable[[type[M]], type[M]]:
    """Declare a message. Ids from 0 to 239 are the application's; `net` keeps the rest."""

    def declare(cls: type[M]) -> type[M]:
        declared: Any = dataclasses.dataclass(slots=True)(cls)
        names = [field.name for field in dataclasses.fields(declared)]
        declared.TYPE_ID, declared.RELIABLE = type_id, reliable
        declared.flatten = staticmethod(
            operator.attrgetter("TYPE_ID", *names) if names else lambda _: (type_id,)
        )
        return typing.cast(type[M], declared)

    return declare


class _Packer(threading.local):
    """A packer is costly to make and unsafe to share, so each thread keeps its own."""

    def __init__(self) -> None:
        self.pack = msgpack.Packer(default=lambda nested: nested.flatten(nested)).pack


class Registry:
    """The codec for a set of messages, given as classes or unions of them."""

    def __init__(self, *kinds: Any) -> None:
        self._builders = _builders(kinds)
        self._packer = _Packer()

    def encode(self, message: Any) -> bytes:
        flat = message.flatten(message)
        packed: bytes = self._packer.pack(flat[1:])
        return bytes(flat[:1]) + packed

    def decode(self, payload: bytes) -> Any:
        build = self._builders.get(payload[0]) if payload else None
        if build is None:
            raise ProtocolError("unknown message type")
        try:
            if len(payload) > _HARMLESS_BYTES:
                _require_whole(payload[1:])
            fields = msgpack.unpackb(payload[1:], use_list=False)
        except (ValueError, msgpack.UnpackException) as error:
            raise ProtocolError("a message is not valid MessagePack") from error
        if type(fields) is not tuple:
            raise ProtocolError("a message's body is not an array")
        return build(fields)


def _require_whole(body: bytes) -> None:
    """Unpacking reserves room for all that each header claims, and headers nest. Skipping does not."""
    unpacker = msgpack.Unpacker(max_buffer_size=len(body))
    unpacker.feed(body)
    unpacker.skip()


def _builders(kinds: tuple[Any, ...]) -> dict[int, Check]:
    builders: dict[int, Check] = {}
    for kind in kinds:
        for cls in typing.get_args(kind) or (kind,):
            if cls.TYPE_ID in builders:
                raise ValueError(f"{cls.__name__} has the type id of another message")
            builders[cls.TYPE_ID] = _builder(cls)
    return builders


def _builder(cls: Any) -> Check:
    hints = typing.get_type_hints(cls, include_extras=True)
    checks = [_check(hints[field.name], f"{cls.__name__}.{field.name}") for field in dataclasses.fields(cls)]
    count, call = len(checks), operator.call

    def build(fields: tuple[Any, ...]) -> Any:
        if len(fields) != count:
            raise ProtocolError(f"{cls.__name__} has {count} fields, not {len(fields)}")
        return cls(*map(call, checks, fields))

    return build


def _check(hint: Any, where: str) -> Check:
    """A function that returns a field's value if it fits `hint`."""
    bounds = None
    if typing.get_origin(hint) is Annotated:
        hint, *_, bounds = typing.get_args(hint)
    fault = f"{where} has the wrong type or is out of range"
    if hint is bool:
        return _number(bool, Range(0, 1), fault)
    if hint in (int, float):
        return _number(hint, bounds or Range(-sys.float_info.max, sys.float_info.max), fault)
    if hint in (str, bytes):
        return _sized(hint, bounds or Size(sys.maxsize), None, fault)
    if typing.get_origin(hint) is tuple:
        return _sized(tuple, bounds or Size(MOST_ITEMS), _check(typing.get_args(hint)[0], where), fault)
    if isinstance(hint, enum.EnumType):
        return _member(hint, fault)
    if isinstance(hint, types.UnionType) or issubclass(hint, Message):
        return _nested(_builders((hint,)), fault)
    raise TypeError(f"{where} has a type that cannot be sent")


def _number(kind: Any, bounds: Range, fault: str) -> Check:
    low, high = bounds.low, bounds.high

    def check(value: Any) -> Any:
        # NaN fails both comparisons. A whole number may stand for a float, as it may in Python.
        if (type(value) is kind or (kind is float and type(value) is int)) and low <= value <= high:
            return value
        raise ProtocolError(fault)

    return check


def _sized(kind: Any, bounds: Size, check_item: Check | None, fault: str) -> Check:
    least, most = bounds.least, bounds.most

    def check(value: Any) -> Any:
        if type(value) is kind and least <= len(value) <= most:
            return tuple(map(check_item, value)) if check_item else value
        raise ProtocolError(fault)

    return check


def _member(kind: Any, fault: str) -> Check:
    members = {member.value: member for member in kind}

    def check(value: Any) -> Any:
        if type(value) in (int, str) and value in members:
            return members[value]
        raise ProtocolError(fault)

    return check


def _nested(builders: dict[int, Check], fault: str) -> Check:
    def check(value: Any) -> Any:
        if type(value) is tuple and value and type(value[0]) is int and value[0] in builders:
            return builders[value[0]](value[1:])
        raise ProtocolError(fault)

    return check
