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

Build = Callable[[tuple[Any, ...]], Any]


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


def _builders(kinds: tuple[Any, ...], nested: bool = False) -> dict[int, Build]:
    builders: dict[int, Build] = {}
    for kind in kinds:
        for cls in typing.get_args(kind) or (kind,):
            if cls.TYPE_ID in builders:
                raise ValueError(f"{cls.__name__} has the type id of another message")
            builders[cls.TYPE_ID] = _Builder(cls, nested).build
    return builders


class _Builder:
    """Writes the function that checks an array and makes one kind of message of it.

    It is written as source, as `dataclasses` writes `__init__`, because a call for each field would
    double the cost of a message. Only declarations go into that source, and never what was received.
    """

    def __init__(self, cls: Any, nested: bool) -> None:
        self._names: dict[str, Any] = {"cls": cls, "ProtocolError": ProtocolError}
        hints = typing.get_type_hints(cls, include_extras=True)
        fields = {f"field_{field.name}": field.name for field in dataclasses.fields(cls)}
        lines = [
            "try:",
            f"    [{', '.join(['type_id'] * nested + list(fields))}] = array",
            "except ValueError:",
            f"    raise ProtocolError('{cls.__name__} must have {len(fields)} fields') from None",
        ]
        for variable, name in fields.items():
            fault = f"raise ProtocolError('{cls.__name__}.{name} has the wrong type or is out of range')"
            lines += self._check(variable, hints[name], fault)
        lines.append(f"return cls({', '.join(fields)})")
        exec("\n    ".join(["def build(array):", *lines]), self._names)
        self.build: Build = self._names["build"]

    def _check(self, value: str, hint: Any, fault: str) -> list[str]:
        """Lines that leave the variable `value` as `hint` declares it, or else run `fault`."""
        bounds = None
        if typing.get_origin(hint) is Annotated:
            hint, *_, bounds = typing.get_args(hint)
        then = []
        if hint is bool:
            fits = f"type({value}) is bool"
        elif hint in (int, float):
            bounds = bounds or Range(-sys.float_info.max, sys.float_info.max)
            # NaN fails both comparisons. A whole number may stand for a float, as it may in Python.
            kind = "is int" if hint is int else "in (float, int)"
            fits = (
                f"type({value}) {kind} and {self._name(bounds.low)} <= {value} <= {self._name(bounds.high)}"
            )
        elif (sized := typing.get_origin(hint) or hint) in (str, bytes, tuple):
            bounds = bounds or Size(MOST_ITEMS if sized is tuple else sys.maxsize)
            fits = f"type({value}) is {sized.__name__} and {bounds.least} <= len({value}) <= {bounds.most}"
            if sized is tuple:
                item, items = f"{value}_item", f"{value}_items"
                each = [*self._check(item, typing.get_args(hint)[0], fault), f"{items}.append({item})"]
                then = [f"{items} = []", f"for {item} in {value}:", *(f"    {line}" for line in each)]
                then.append(f"{value} = tuple({items})")
        elif isinstance(hint, enum.EnumType):
            members = self._name({member.value: member for member in typing.cast(Any, hint)})
            fits, then = (
                f"type({value}) in (int, str) and {value} in {members}",
                [f"{value} = {members}[{value}]"],
            )
        elif isinstance(hint, types.UnionType) or issubclass(hint, Message):
            builders = self._name(_builders((hint,), nested=True))
            fits = (
                f"type({value}) is tuple and {value} and type({value}[0]) is int and {value}[0] in {builders}"
            )
            then = [f"{value} = {builders}[{value}[0]]({value})"]
        else:
            raise TypeError(f"{hint} cannot be sent")
        return [f"if not ({fits}): {fault}", *then]

    def _name(self, constant: object) -> str:
        name = f"constant_{len(self._names)}"
        self._names[name] = constant
        return name
