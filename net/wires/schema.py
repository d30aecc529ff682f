"""Serialisation: typed messages, each declared once and validated when it is decoded.

Nothing that a peer sends can be trusted, so each message declares the type and the bounds of its fields
(its schema). `msgspec` checks them and builds the message, in one step for a payload that is just as we would
have encoded it. Any other goes through `msgpack`'s arrays first, so that an error can name its field.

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
import re
import reprlib
import sys
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, ClassVar, TypeVar

import msgpack
import msgspec

from net.errors import ProtocolError

MOST_ITEMS = 8192  # in any one array
_HARMLESS_BYTES = 256  # no header may claim more items than there are bytes, so these reserve under 200 kB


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


class Message(msgspec.Struct, array_like=True, forbid_unknown_fields=True):
    TYPE_ID: ClassVar[int]
    RELIABLE: ClassVar[bool]
    LENGTH: ClassVar[int]  # of its array, with the type id
    HINTS: ClassVar[dict[str, Any]]  # the fields' types as declared, once a Registry has resolved them
    HEAD: ClassVar[bytes]  # how its payload begins, up to the first field
    NESTED_HEAD: ClassVar[bytes]  # how it begins when nested, which is msgspec's own form


M = TypeVar("M", bound=Message)


def message(type_id: int, *, reliable: bool = True) -> Callable[[type[M]], type[M]]:
    """Declare a message. Ids from 0 to 239 are the application's; `net` keeps the rest."""
    if type(type_id) is not int or not 0 <= type_id <= 255:
        raise ValueError(f"a message's id is a whole number from 0 to 239, not {type_id!r}")

    def declare(cls: type[M]) -> type[M]:
        # msgspec takes a tag only as a class is created, so the message is a subclass of its declaration.
        names = {name: getattr(cls, name) for name in ("__module__", "__qualname__", "__doc__")}
        metaclass: Any = type(cls)
        declared = metaclass(cls.__name__, (cls,), names, tag=type_id, tag_field="TYPE_ID")
        declared.TYPE_ID, declared.RELIABLE, fields = type_id, reliable, cls.__struct_fields__
        declared.LENGTH = 1 + len(fields)
        header = msgpack.Packer().pack_array_header
        declared.HEAD = bytes([type_id]) + header(len(fields))
        declared.NESTED_HEAD = header(declared.LENGTH) + msgpack.packb(type_id)
        return typing.cast(type[M], declared)

    return declare


def _as_builtin(value: Any) -> Any:
    """What to pack for a value that msgspec does not know, such as one of numpy's floats."""
    kinds: tuple[type, ...] = int, float, str, bytes, tuple
    for kind in kinds:
        if isinstance(value, kind):
            return kind(value)
    raise ValueError(f"no field can hold {reprlib.repr(value)}")


_pack = msgspec.msgpack.Encoder(enc_hook=_as_builtin).encode


class Registry:
    """The codec for a set of messages, given as classes or unions of them."""

    def __init__(self, *kinds: Any) -> None:
        self._kinds = _by_type_id([cls for kind in kinds for cls in alternatives(kind)])
        self._decoders = {
            cls: msgspec.msgpack.Decoder(cls, dec_hook=_Custom.decode).decode for cls in self._kinds.values()
        }

    def encode(self, message: Any) -> bytes:
        """Does not check types and bounds, which costs as much as decoding: `send` calls `check` for that."""
        try:
            payload: bytes = message.HEAD + _pack(message)[len(message.NESTED_HEAD) :]
        except AttributeError:
            raise ValueError(f"{type(message).__name__} is not one of this wire's messages") from None
        except (ValueError, TypeError, OverflowError, RecursionError, msgspec.EncodeError) as error:
            raise ValueError(f"{type(message).__name__} cannot be sent: {error}") from None
        return payload

    def check(self, message: Any, payload: bytes) -> None:
        """Raises ValueError if the other end would refuse this encoding of `message`."""
        if not isinstance(message, self._kinds.get(payload[0], ())):
            raise ValueError(f"{type(message).__name__} is not one of this wire's messages")
        try:
            self.decode(payload)
        except ProtocolError as error:
            raise ValueError(f"{type(message).__name__} cannot be sent: {error}") from None

    def decode(self, payload: bytes) -> Any:
        cls = self._kinds.get(payload[0]) if payload else None
        if cls is None:
            raise ProtocolError("unknown message type")
        if payload.startswith(cls.HEAD):
            nested, decode = cls.NESTED_HEAD + payload[len(cls.HEAD) :], self._decoders[cls]
            try:
                if _pack(message := decode(nested)) == nested:  # so no field was left to its default
                    return message
            except (ValueError, RecursionError, msgspec.DecodeError):
                pass
        return self._decode_in_steps(cls, payload)

    def _decode_in_steps(self, cls: type[Message], payload: bytes) -> Any:
        fields = unpack(payload[1:])
        if type(fields) is not tuple:
            raise ProtocolError("a message's body is not an array")
        array = (payload[0], *fields)
        if len(array) != cls.LENGTH:
            raise ProtocolError(_miscounted(cls))
        try:
            message = msgspec.convert(array, cls, builtin_types=(bytes,), dec_hook=_Custom.decode)
        except msgspec.ValidationError as error:
            raise ProtocolError(_explain(error, cls, array)) from None
        _require_every_field(message, array)
        return message


def _require_every_field(value: Any, array: Any) -> None:
    """msgspec fills in the defaults of a nested message's missing fields, but a peer must send them all."""
    if isinstance(value, Message):
        if len(array) != value.LENGTH:
            raise ProtocolError(_miscounted(type(value)))
        value, array = msgspec.structs.astuple(value), array[1:]
    if type(value) is tuple:
        for item, sent in zip(value, array, strict=True):
            _require_every_field(item, sent)


def _miscounted(cls: type[Message]) -> str:
    return f"{cls.__name__} must have {len(cls.__struct_fields__)} fields"


def unpack(body: bytes) -> Any:
    """MessagePack from an untrusted source, with tuples for arrays. Raises ProtocolError."""
    try:
        if len(body) > _HARMLESS_BYTES:
            # Unpacking reserves room for all that each header claims, and headers nest. Skipping does not.
            unpacker = msgpack.Unpacker(max_buffer_size=len(body))
            unpacker.feed(body)
            unpacker.skip()
        return msgpack.unpackb(body, use_list=False, ext_hook=_refuse_extension)
    except (ValueError, msgpack.UnpackException) as error:
        raise ProtocolError("a message is not valid MessagePack") from error


def _refuse_extension(code: int, data: bytes) -> None:
    raise ValueError("an extension value is a named tuple, which would pass for an array")


def alternatives(hint: Any) -> tuple[Any, ...]:
    """The members of a union, or else the type alone."""
    return typing.get_args(hint) if typing.get_origin(hint) in (types.UnionType, typing.Union) else (hint,)


def split_bounds(hint: Any) -> tuple[Any, Range | Size | None]:
    """A type without its annotations, and the last bounds among them."""
    bare, *notes = typing.get_args(hint) if typing.get_origin(hint) is Annotated else (hint,)
    return bare, next((note for note in reversed(notes) if isinstance(note, Range | Size)), None)


def _by_type_id(classes: list[Any], around: tuple[type, ...] = ()) -> dict[int, type[Message]]:
    """Gives msgspec these messages' constraints. `around` are the messages that they are nested in."""
    kinds: dict[int, type[Message]] = {}
    for cls in classes:
        if not (isinstance(cls, type) and issubclass(cls, Message) and hasattr(cls, "TYPE_ID")):
            raise TypeError(f"{cls} is not declared with @message")
        if cls in around:
            raise TypeError(f"{cls.__name__} cannot hold itself")
        if cls.TYPE_ID in kinds:
            raise ValueError(f"{cls.__name__} has the type id of another message")
        kinds[cls.TYPE_ID] = cls
        if "HINTS" in vars(cls):
            continue
        hints, checked = typing.get_type_hints(cls, include_extras=True) | getattr(cls, "HINTS", {}), {}
        for name in cls.__struct_fields__:
            try:
                checked[name] = constrained(hints[name], (*around, cls))
            except TypeError as error:
                raise TypeError(f"{cls.__name__}.{name}: {error}") from None
        cls.__annotations__, cls.HINTS = checked, hints
        msgspec.msgpack.Decoder(cls)  # compiles the checks now, before several threads can need them
    return kinds


def constrained(hint: Any, around: tuple[type, ...] = (), outer: Range | Size | None = None) -> Any:
    """A declared type in msgspec's terms. Floats become finite and tuples bounded. Raises TypeError."""
    hint, bounds = split_bounds(hint)
    kind, parts, bounds = typing.get_origin(hint) or hint, typing.get_args(hint), outer or bounds
    options = [option for option in alternatives(hint) if option is not types.NoneType]
    if 0 < len(options) < len(alternatives(hint)):
        return constrained(functools.reduce(operator.or_, options), around, bounds) | None
    if kind in (int, float) and isinstance(bounds, Range):
        low, high = bounds.low, bounds.high
        if all(type(end) in (int, kind) and abs(end) < 2**63 for end in (low, high)):
            return Annotated[kind, msgspec.Meta(ge=low, le=high)]
        return _Custom.of(kind, lambda value: type(value) in (int, kind) and low <= value <= high)
    if kind is tuple and parts[1:] == (...,):
        hint = types.GenericAlias(tuple, (constrained(parts[0], around), ...))
        bounds = bounds or Size(MOST_ITEMS)
    if isinstance(bounds, Size) and (kind in (str, bytes) or (kind is tuple and ... in parts)):
        return Annotated[hint, msgspec.Meta(min_length=bounds.least, max_length=bounds.most)]
    if bounds:
        raise TypeError(f"{bounds} does not apply to {hint}")
    if kind is float:
        return Annotated[float, msgspec.Meta(ge=-sys.float_info.max, le=sys.float_info.max)]
    if kind is tuple and parts:
        return types.GenericAlias(tuple, tuple(constrained(part, around) for part in parts))
    if isinstance(hint, enum.EnumType):
        return _constrained_enum(hint)
    if options and all(hasattr(option, "TYPE_ID") for option in options):
        _by_type_id(options, around)
    elif hint not in (bool, int, str, bytes):
        raise TypeError(f"{hint} cannot be sent")
    return hint


def _constrained_enum(hint: Any) -> Any:
    values = {member.value for member in hint.__members__.values()}
    kinds = set(map(type, values))
    if not kinds <= {int, str}:
        raise TypeError(f"{hint} cannot be sent, since its values are not ints or strs")
    if issubclass(hint, enum.Flag):
        every_bit = functools.reduce(operator.or_, values, 0)
        return _Custom.of(hint, lambda value: type(value) is int and not value & ~every_bit)
    if len(kinds) == 1:
        return hint
    return _Custom.of(hint, lambda value: type(value) in kinds and value in values)


class _Custom(type):
    """Stands for a type that msgspec cannot check exactly, such as flags or bounds beyond its 64 bits."""

    make: Callable[[Any], Any]
    fits: Callable[[Any], bool]

    @staticmethod
    def of(make: Callable[[Any], Any], fits: Callable[[Any], bool]) -> Any:
        return _Custom("Custom", (), {"make": make, "fits": fits})

    def decode(cls: Any, value: Any) -> Any:
        if not cls.fits(value):
            raise ValueError
        return cls.make(value)

    def __instancecheck__(cls, value: object) -> bool:
        return True


def _explain(error: msgspec.ValidationError, hint: Any, value: Any) -> str:
    """Follows msgspec's path of indices to name the field. Its own words could quote the peer's text."""
    field, path = hint.__name__, re.search(r"`\$[][\d]*`$", str(error))
    for index in map(int, re.findall(r"\d+", path[0] if path else "")):
        for option in alternatives(split_bounds(hint)[0]):
            option = split_bounds(option)[0]
            if parts := typing.get_args(option):
                hint = parts[0 if parts[-1] is ... else index]
            elif index and hasattr(option, "TYPE_ID") and value[0] == option.TYPE_ID:
                name = option.__struct_fields__[index - 1]
                field, hint = f"{option.__name__}.{name}", option.HINTS[name]
        value = value[index]
    for option in alternatives(hint) if type(value) is tuple else ():
        if hasattr(option, "TYPE_ID") and len(value) > option.LENGTH and value[0] == option.TYPE_ID:
            return _miscounted(option)
    kind, bounds = split_bounds(alternatives(hint)[0])
    wanted = "a declared message" if hasattr(kind, "TYPE_ID") else getattr(kind, "__name__", kind)
    within = f" within {bounds}" if bounds else ""
    return f"{field} has the wrong type or is out of range; expected {wanted}{within}"
