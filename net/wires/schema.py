"""Typed messages on MessagePack, each declared once and checked on decode.

    payload   type id (1 byte), then an array of the fields in declared order
    nested    a message inside another is one array: its type id, then its fields

A field is a bool, int, float, str, bytes, enum, message, union of messages, `tuple[X, ...]`, `tuple[X, Y]`
or `X | None`. Anything else is refused when a Registry is made. A field's declared type fixes how deep
a payload may nest.
"""

import dataclasses
import enum
import functools
import operator
import reprlib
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
    if type(type_id) is not int or not 0 <= type_id <= 255:
        raise ValueError(f"a message's id is a whole number from 0 to 239, not {type_id!r}")

    def declare(cls: type[M]) -> type[M]:
        declared: Any = dataclasses.dataclass(slots=True)(cls)
        names = [field.name for field in dataclasses.fields(declared)]
        declared.TYPE_ID, declared.RELIABLE = type_id, reliable
        declared.flatten = staticmethod(
            operator.attrgetter("TYPE_ID", *names) if names else lambda _: (type_id,)
        )
        return typing.cast(type[M], declared)

    return declare


def _flatten(value: Any) -> Any:
    """What to pack for a value that MessagePack does not know."""
    try:
        return value.flatten(value)
    except (AttributeError, TypeError):
        if isinstance(value, enum.Enum):
            return value.value
        raise ValueError(f"no field can hold {reprlib.repr(value)}") from None


class _Packer(threading.local):
    """A packer is costly to make and unsafe to share, so each thread keeps its own."""

    def __init__(self) -> None:
        self.pack = msgpack.Packer(default=_flatten).pack


class Registry:
    """The codec for a set of messages, given as classes or unions of them."""

    def __init__(self, *kinds: Any) -> None:
        self._builders = _builders(kinds)
        self._kinds = {cls for kind in kinds for cls in typing.get_args(kind) or (kind,)}
        self._packer = _Packer()

    def encode(self, message: Any) -> bytes:
        """Does not check types and bounds, which costs as much as decoding: `send` calls `check` for that."""
        try:
            flat = message.flatten(message)
            packed: bytes = self._packer.pack(flat[1:])
        except AttributeError:
            raise ValueError(f"{type(message).__name__} is not one of this wire's messages") from None
        except (ValueError, OverflowError) as error:
            raise ValueError(f"{type(message).__name__} cannot be sent: {error}") from None
        return bytes(flat[:1]) + packed

    def check(self, message: Any, payload: bytes) -> None:
        """Raises ValueError if the other end would refuse this encoding of `message`."""
        if type(message) not in self._kinds and self._kinds.isdisjoint(type(message).__mro__):
            raise ValueError(f"{type(message).__name__} is not one of this wire's messages")
        try:
            self.decode(payload)
        except ProtocolError as error:
            raise ValueError(f"{type(message).__name__} cannot be sent: {error}") from None

    def decode(self, payload: bytes) -> Any:
        build = self._builders.get(payload[0]) if payload else None
        if build is None:
            raise ProtocolError("unknown message type")
        fields = unpack(payload[1:])
        if type(fields) is not tuple:
            raise ProtocolError("a message's body is not an array")
        return build(fields)


def unpack(body: bytes) -> Any:
    """MessagePack from an untrusted source, with tuples for arrays. Raises ProtocolError."""
    try:
        if len(body) > _HARMLESS_BYTES:
            _require_whole(body)
        return msgpack.unpackb(body, use_list=False)
    except (ValueError, msgpack.UnpackException) as error:
        raise ProtocolError("a message is not valid MessagePack") from error


def _require_whole(body: bytes) -> None:
    """Unpacking reserves room for all that each header claims, and headers nest. Skipping does not."""
    unpacker = msgpack.Unpacker(max_buffer_size=len(body))
    unpacker.feed(body)
    unpacker.skip()


def _builders(kinds: tuple[Any, ...], around: tuple[type, ...] = ()) -> dict[int, Build]:
    """`around` are the messages that these are nested in."""
    builders: dict[int, Build] = {}
    for kind in kinds:
        for cls in typing.get_args(kind) or (kind,):
            if not (isinstance(cls, type) and hasattr(cls, "TYPE_ID")):
                raise TypeError(f"{cls} is not declared with @message")
            if cls in around:
                raise TypeError(f"{cls.__name__} cannot hold itself")
            if cls.TYPE_ID in builders:
                raise ValueError(f"{cls.__name__} has the type id of another message")
            builders[cls.TYPE_ID] = _Builder(cls, around).build
    return builders


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


class _Builder:
    """Writes the function that checks an array and makes one kind of message of it.

    It is written as source, as `dataclasses` writes `__init__`, because a call for each field would
    double the cost of a message. Only declarations go into that source, and never what was received.
    """

    def __init__(self, cls: Any, around: tuple[type, ...]) -> None:
        self._around = (*around, cls)
        self._names: dict[str, Any] = {"cls": cls, "ProtocolError": ProtocolError}
        hints = typing.get_type_hints(cls, include_extras=True)
        fields = {f"field_{field.name}": field.name for field in dataclasses.fields(cls)}
        lines = [
            "try:",
            f"    [{', '.join(['type_id'] * bool(around) + list(fields))}] = array",
            "except ValueError:",
            f"    raise ProtocolError('{cls.__name__} must have {len(fields)} fields') from None",
        ]
        for variable, name in fields.items():
            try:
                lines += self._check(variable, hints[name], f"{cls.__name__}.{name}")
            except TypeError as error:
                raise TypeError(f"{cls.__name__}.{name}: {error}") from None
        lines.append(f"return cls({', '.join(fields)})")
        exec("\n    ".join(["def build(array):", *lines]), self._names)
        self.build: Build = self._names["build"]

    def _check(self, value: str, hint: Any, field: str, bounds: Any = None) -> list[str]:
        """Lines that leave the variable `value` as `hint` declares it, or else raise. Raises TypeError."""
        kind, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
        if kind is Annotated:
            given = [note for note in (*parts[1:], bounds) if isinstance(note, Range | Size)]
            return self._check(value, parts[0], field, given[-1] if given else None)
        is_union = kind in (types.UnionType, typing.Union)
        if is_union and types.NoneType in parts:
            rest = functools.reduce(operator.or_, [part for part in parts if part is not types.NoneType])
            return [f"if {value} is not None:", *_indented(self._check(value, rest, field, bounds))]
        if bounds and kind not in ((int, float) if isinstance(bounds, Range) else (str, bytes, tuple)):
            raise TypeError(f"{bounds} does not apply to {hint}")
        then, wanted = [], getattr(kind, "__name__", "") + (f" within {bounds}" if bounds else "")
        if hint is bool:
            fits = f"type({value}) is bool"
        elif hint in (int, float):
            bounds = bounds or Range(-sys.float_info.max, sys.float_info.max)
            # NaN fails both comparisons. A whole number may stand for a float, as it may in Python.
            test, wanted = ("is int", wanted) if hint is int else ("in (float, int)", f"finite {wanted}")
            fits = (
                f"type({value}) {test} and {self._name(bounds.low)} <= {value} <= {self._name(bounds.high)}"
            )
        elif kind in (str, bytes) or (kind is tuple and parts[1:] == (...,)):
            bounds = bounds or Size(MOST_ITEMS if kind is tuple else sys.maxsize)
            fits = f"type({value}) is {kind.__name__} and {bounds.least} <= len({value}) <= {bounds.most}"
            if kind is tuple:
                item, items = f"{value}_item", f"{value}_items"
                each = [*self._check(item, parts[0], field), f"{items}.append({item})"]
                then = [f"{items} = []", f"for {item} in {value}:", *_indented(each)]
                then.append(f"{value} = tuple({items})")
                wanted = f"tuple within {bounds}"
        elif kind is tuple and parts and not bounds:
            places = [f"{value}_at_{index}" for index in range(len(parts))]
            fits, wanted = (
                f"type({value}) is tuple and len({value}) == {len(parts)}",
                f"tuple of {len(parts)}",
            )
            then = [f"{', '.join(places)}, = {value}"]
            for place, part in zip(places, parts, strict=True):
                then += self._check(place, part, field)
            then.append(f"{value} = {', '.join(places)},")
        elif isinstance(hint, enum.EnumType):
            members = {member.value: member for member in typing.cast(Any, hint).__members__.values()}
            if not all(type(key) in (int, str) for key in members):
                raise TypeError(f"{hint} cannot be sent, since its values are not ints or strs")
            if issubclass(hint, enum.Flag):
                fits = f"type({value}) is int and not {value} & ~{functools.reduce(operator.or_, members, 0)}"
                then = [f"{value} = {self._name(hint)}({value})"]
            else:
                fits = f"type({value}) in (int, str) and {value} in {self._name(members)}"
                then = [f"{value} = {self._name(members)}[{value}]"]
        elif all(hasattr(part, "TYPE_ID") for part in (parts if is_union else [hint])):
            builders = self._name(_builders((hint,), self._around))
            fits = (
                f"type({value}) is tuple and {value} and type({value}[0]) is int and {value}[0] in {builders}"
            )
            then, wanted = [f"{value} = {builders}[{value}[0]]({value})"], "a declared message"
        else:
            raise TypeError(f"{hint} cannot be sent")
        fault = f"{field} has the wrong type or is out of range; expected {wanted}"
        return [f"if not ({fits}): raise ProtocolError({fault!r})", *then]

    def _name(self, constant: object) -> str:
        name = f"constant_{len(self._names)}"
        self._names[name] = constant
        return name
