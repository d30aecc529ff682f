import enum
import itertools
import math
from typing import Annotated

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from net import Failure, LengthPrefix, Message, ProtocolError, Range, Registry, Size, message, parse_address
from net.address import origin_of


class Mood(enum.IntEnum):
    CALM = 0
    CROSS = 1


@message(1)
class Spot(Message):
    x: Annotated[float, Range(-10, 10)]


@message(2)
class Rest(Message):
    pass


@message(7)
class Sample(Message):
    count: Annotated[int, Range(-5, 2**40)]
    flag: bool
    name: Annotated[str, Size(8, 1)]
    blob: bytes
    mood: Mood
    steps: Annotated[tuple[Spot | Rest, ...], Size(3)]


CODEC = Registry(Sample, Rest)
GOOD = [1, True, "a", b"", 0, [[1, 0.5], [2]]]

samples = st.builds(
    Sample,
    st.integers(-5, 2**40),
    st.booleans(),
    st.text(min_size=1, max_size=8),
    st.binary(),
    st.sampled_from(Mood),
    st.lists(st.builds(Spot, st.floats(-10, 10)) | st.builds(Rest), max_size=3).map(tuple),
)


@given(st.lists(st.binary(max_size=300)), st.lists(st.integers(0, 2000)))
def test_frames_survive_any_splitting_and_merging(payloads, cuts):
    framing = LengthPrefix(300)
    stream = b"".join(map(framing.frame, payloads))
    pieces = [stream[a:b] for a, b in itertools.pairwise([0, *sorted(cuts), None])]
    assert [payload for piece in pieces for payload in framing.feed(piece)] == payloads


def test_a_frame_is_a_big_endian_length_a_type_id_and_an_array():
    assert LengthPrefix(10).frame(CODEC.encode(Rest())) == b"\x00\x00\x00\x02\x02\x90"


def test_an_oversized_frame_is_refused_from_its_length_alone():
    with pytest.raises(ProtocolError, match="limit of 300"):
        LengthPrefix(300).feed((301).to_bytes(4))


@given(samples)
def test_messages_come_back_equal(sample):
    assert CODEC.decode(CODEC.encode(sample)) == sample


@given(samples, st.integers(0), st.binary(max_size=4))
def test_a_damaged_message_is_refused_or_is_a_valid_one(sample, place, damage):
    payload = bytearray(CODEC.encode(sample))
    place %= len(payload)
    payload[place : place + 1] = damage
    try:
        decoded = CODEC.decode(bytes(payload))
    except ProtocolError:
        return
    assert CODEC.decode(CODEC.encode(decoded)) == decoded


@pytest.mark.parametrize(
    ("index", "value", "field"),
    [
        (0, -6, "count"),
        (0, 1.0, "count"),
        (0, True, "count"),
        (1, 1, "flag"),
        (2, "", "name"),
        (2, "x" * 9, "name"),
        (2, b"a", "name"),
        (3, None, "blob"),
        (4, 2, "mood"),
        (5, [[2]] * 4, "steps"),
        (5, [[9]], "steps"),
        (5, [[[1]]], "steps"),
        (5, [[1, math.nan]], "x"),
        (5, [[1, 11]], "x"),
    ],
)
def test_a_wrong_field_is_named(index, value, field):
    assert CODEC.decode(b"\x07" + msgpack.packb(GOOD)).steps == (Spot(0.5), Rest())
    with pytest.raises(ProtocolError, match=rf"\.{field} "):
        CODEC.decode(b"\x07" + msgpack.packb([*GOOD[:index], value, *GOOD[index + 1 :]]))


@pytest.mark.parametrize(
    "payload",
    [b"", b"\x09\x90", b"\x02", b"\x02\x90\x90", b"\x02\x91\x01", b"\x02\x80", b"\x02" + b"\x91" * 5000],
)
def test_a_malformed_payload_is_refused(payload):
    with pytest.raises(ProtocolError):
        CODEC.decode(payload)


def test_two_messages_cannot_share_an_id():
    with pytest.raises(ValueError, match="type id"):
        Registry(Spot, message(1)(type("Twin", (Message,), {})))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Example.org", ("example.org", 8888)),
        (" 10.0.0.1:9 \n", ("10.0.0.1", 9)),
        ("10。0。0。1：9", ("10.0.0.1", 9)),
        ("::1", ("::1", 8888)),
        ("[::1]:80", ("::1", 80)),
    ],
)
def test_addresses_as_people_type_them(typed, expected):
    assert parse_address(typed) == expected


@pytest.mark.parametrize("typed", ["", ":80", "a:0", "a:65536", "a:b", "a b", "[x]:1", "http://a", "::1%\na"])
def test_a_wrong_address_says_how_to_write_one(typed):
    with pytest.raises(Failure, match="HOST:PORT"):
        parse_address(typed)


def test_limits_count_an_ipv6_customer_once_and_see_through_mapped_addresses():
    assert origin_of("2001:db8::1") == origin_of("2001:db8::ffff") != origin_of("2001:db8:0:1::1")
    assert origin_of("::ffff:10.0.0.1") == "10.0.0.1"
