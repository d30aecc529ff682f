"""A declared type either works exactly or is refused, and a wrong value is its sender's error."""

import enum
import math
import typing
from typing import Annotated

import msgpack
import pytest

from net import Message, ProtocolError, Range, Registry, Size, Wire, message
from net.protocol.session import encode


@message(1)
class Spot(Message):
    x: Annotated[int, Range(0, 9)]


@message(2)
class Rest(Message):
    pass


@message(3)
class Chain(Message):
    next: "Chain | None"


class Suit(enum.Enum):
    HEARTS = "hearts"
    CLUBS = 2


class Keys(enum.Flag):
    LEFT = 1
    RIGHT = 2


class Ratio(enum.Enum):
    HALF = 0.5


Digit = Annotated[int, Range(0, 9)]

# A type, values that it has, and values that it has not.
TYPES = [
    (bool, [True], [1, None]),
    (int, [-(2**63), 2**64 - 1], [True, 1.0, "1", None]),
    (float, [0.1, 3], [math.nan, math.inf, True, "1"]),
    (Digit, [0, 9], [-1, 10]),
    (Annotated[Digit, "a remark"], [9], [10]),
    (Annotated[str, "a remark"], ["a"], [b"a"]),
    (Annotated[str, Size(2, 1)], ["张三"], ["", "abc"]),
    (Annotated[bytes, Size(2)], [b"ab"], [b"abc", "ab"]),
    (tuple[int, ...], [(), (1, 2, 3)], [(1, "a"), 1, "12"]),
    (bytes, [b""], ["YWI="]),
    (Annotated[int, Range(0, 2**63)], [2**63], [2**63 + 1, True]),
    (Annotated[int, Range(0, 1e3)], [1000], [1001, 1.0]),
    (Annotated[float, Range(0, math.inf)], [1e300], [-1, math.nan]),
    (tuple[int], [(1,)], [(), (1, 2)]),
    (tuple[int, str], [(1, "a")], [(1, 2), ("a", 1), (1,), (1, "a", "b")]),
    (tuple[float, float], [(0.5, 1.5)], [(0.5,), (0.5, 1.5, 2.5), (0.5, math.nan)]),
    (tuple[tuple[Digit, Suit], ...], [((1, Suit.CLUBS), (2, Suit.HEARTS))], [((10, 2),), ((1, 2, 3),)]),
    (tuple[tuple[int, ...], tuple[str, Spot]], [((1, 2), ("a", Spot(1)))], [((1,), ("a", 1))]),
    (int | None, [None, 0], ["a", False]),
    (typing.Optional[str], [None, ""], [0]),  # noqa: UP045
    (Digit | None, [None, 9], [10]),
    (Annotated[int | None, Range(0, 9)], [None, 9], [10]),
    (tuple[int | None, ...], [(None, 1)], [None]),
    (tuple[int, int] | None, [None, (1, 2)], [(), (None, None)]),
    (Spot | None, [None, Spot(1)], [(), (2,), (1, 10)]),
    (Spot | Rest | None, [None, Spot(1), Rest()], [(9,)]),
    (typing.Union[Spot, Rest], [Spot(1), Rest()], [None]),  # noqa: UP007
    (Suit, list(Suit), ["spades", 2.0, None]),
    (Keys, [Keys(0), Keys.LEFT, Keys.LEFT | Keys.RIGHT], [4, -1, True]),
]


def wire_of(hint):
    box = message(0)(type("Box", (Message,), {"__annotations__": {"content": hint}}))
    return box, Wire(Registry(box))


def send(wire, value):
    return encode(wire, value, wire.largest_from_server)


@pytest.mark.parametrize(("hint", "sound", "wrong"), TYPES, ids=[str(hint) for hint, *_ in TYPES])
def test_a_type_carries_its_values_and_no_others(hint, sound, wrong):
    box, wire = wire_of(hint)
    for value in sound:
        assert wire.codec.decode(send(wire, box(value))) == box(value)
    for value in wrong:
        with pytest.raises(ValueError, match=r"Box cannot be sent: \w+\.(content|x) "):
            send(wire, box(value))
        with pytest.raises(ProtocolError):
            wire.codec.decode(b"\0" + msgpack.packb([value]))


@pytest.mark.parametrize(
    "hint",
    [
        *(
            list,
            list[int],
            dict[str, int],
            set[int],
            tuple,
            tuple[()],
            tuple[list[int], ...],
            tuple[int, set],
        ),
        *(typing.Any, object, complex, None, typing.Literal[1], int | str, Spot | int, list[int] | None),
        *(Message, Chain, Ratio),
        *(Annotated[int, Size(3)], Annotated[str, Range(0, 3)], Annotated[bool, Range(0, 1)]),
        *(Annotated[tuple[int, ...], Range(0, 3)], Annotated[tuple[int, int], Size(1)]),
    ],
    ids=str,
)
def test_a_type_that_cannot_be_sent_is_refused_by_the_fields_name(hint):
    with pytest.raises(TypeError, match=r"Box\.content"):
        wire_of(hint)


@pytest.mark.parametrize("value", [2**64, -(2**63) - 1, "\ud800", {1}, object(), Spot])
def test_a_value_that_has_no_form_on_the_wire_is_a_value_error(value):
    box, wire = wire_of(int)
    with pytest.raises(ValueError, match="Box cannot be sent"):
        send(wire, box(value))
    assert wire.codec.decode(send(wire, box(1))) == box(1)


def test_the_error_gives_the_bounds():
    with pytest.raises(ValueError, match=r"Spot\.x .*0.*9"):
        send(Wire(Registry(Spot)), Spot(10))


@pytest.mark.parametrize("stranger", [Rest(), "text", message(1)(type("Twin", (Message,), {}))()])
def test_only_the_wires_own_messages_are_sent(stranger):
    with pytest.raises(ValueError, match="not one of this wire's messages"):
        send(Wire(Registry(Spot)), stranger)


@pytest.mark.parametrize("type_id", [-1, 256, "1", Spot])
def test_an_id_that_is_no_byte_is_refused(type_id):
    with pytest.raises(ValueError, match="0 to 239"):
        message(type_id)


@message(4)
class Greeting(Message):
    type: int
    text: str = ""


def test_a_message_is_a_mutable_record_with_defaults():
    greeting = Greeting(1)
    greeting.type = 2
    match greeting:
        case Greeting(number, text):
            assert (number, text) == (2, "")
    assert greeting == Greeting(type=2, text="") != Greeting(3)


@pytest.mark.parametrize("fields", [[1], [1, "", 0]])
def test_a_message_needs_exactly_its_fields_whatever_their_defaults(fields):
    with pytest.raises(ProtocolError, match="2 fields"):
        Registry(Greeting).decode(b"\4" + msgpack.packb(fields))
    with pytest.raises(ProtocolError, match="2 fields"):
        wire_of(Greeting | Spot)[1].codec.decode(b"\0" + msgpack.packb([[4, *fields]]))


def test_a_nested_message_with_defaults_is_checked_like_any_other():
    box, wire = wire_of(Greeting | None)
    assert wire.codec.decode(send(wire, box(Greeting(1)))) == box(Greeting(1))
    for wrong in (Greeting(True), Spot(1), (), ((),), (4.0, 1, ""), 4):
        with pytest.raises(ValueError, match=r"Greeting\.type |Box\.content "):
            send(wire, box(wrong))


def test_an_extension_value_does_not_pass_for_an_array():
    with pytest.raises(ProtocolError):
        wire_of(tuple[int, bytes])[1].codec.decode(b"\0" + msgpack.packb([msgpack.ExtType(1, b"a")]))
