import dataclasses
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from net.protocol.control import CONTROL, Fragment
from net.protocol.datagrams import LARGEST_DATAGRAM, WINDOW, Opener, Sealer
from net.protocol.fragments import LIFETIME, MOST_UNFINISHED, PIECE, Cutter, Reassembler

KEY = bytes(range(16))


@given(st.lists(st.integers(0, WINDOW - 1)))
def test_each_datagram_opens_once_in_any_order(arrivals):
    sealer, opener = Sealer(KEY), Opener(KEY)
    sealed = [sealer.seal(bytes([number])) for number in range(WINDOW)]
    opened = [opener.open(sealed[number]) for number in arrivals]
    assert [payload[0] for payload in opened if payload] == list(dict.fromkeys(arrivals))


def test_a_datagram_older_than_the_window_is_dropped():
    sealer, opener = Sealer(KEY), Opener(KEY)
    sealed = [sealer.seal(b"x") for _ in range(WINDOW + 1)]
    assert [opener.open(sealed[number]) for number in (WINDOW, 0, 1)] == [b"x", None, b"x"]


def test_a_huge_counter_with_a_wrong_tag_changes_nothing():
    sealer, opener = Sealer(KEY), Opener(KEY)
    assert opener.open(b"\xff" * 40) is None
    assert opener.open(Sealer(bytes(16)).seal(b"another key")) is None
    assert opener.open(sealer.seal(b"x")) == b"x"
    assert opener.loss == 0


def test_loss_is_the_share_that_did_not_come():
    sealer, opener = Sealer(KEY), Opener(KEY)
    for number in range(100):
        datagram = sealer.seal(b"x")
        if number % 10 != 3:
            opener.open(datagram)
    assert opener.loss == pytest.approx(0.1)


def test_the_last_nonce_is_never_followed_by_the_first():
    sealer = Sealer(KEY)
    sealer.counter = 2**40 - 1
    sealer.seal(b"x")
    with pytest.raises(OverflowError):
        sealer.seal(b"x")


@given(st.integers(1, 20 * PIECE), st.randoms(use_true_random=False))
def test_fragments_make_the_whole_in_any_order_with_repeats(size, dice):
    payload = random.Random(size).randbytes(size)
    last, *rest = Cutter().cut(payload)
    rest *= 2
    dice.shuffle(rest)
    reassembler = Reassembler(1 << 20)
    assert [reassembler.add(fragment, 0) for fragment in [*rest, last]] == [None] * len(rest) + [payload]


def test_the_largest_fragment_fits_a_datagram():
    fragment = Fragment(2**63, 919, 920, 1 << 20, bytes(PIECE))
    assert len(Sealer(KEY, b"abcd").seal(CONTROL.encode(fragment))) <= LARGEST_DATAGRAM


def test_pieces_of_several_tries_add_up():
    cutter, reassembler, payload = Cutter(), Reassembler(1 << 20), bytes(2 * PIECE)
    assert reassembler.add(cutter.cut(payload)[0], 0) is None
    assert reassembler.add(cutter.cut(b"other" * PIECE)[1], 0) is None
    assert reassembler.add(cutter.cut(payload)[1], 0) is None  # something else came between
    assert reassembler.add(cutter.cut(payload)[0], 0) == payload


@pytest.mark.parametrize(
    "damage",
    [
        {"count": 0},
        {"index": 2},
        {"count": 3},
        {"count": 3, "total": 3 * PIECE},
        {"data": b"x"},
        {"total": 2**40},
    ],
)
def test_a_bad_piece_is_dropped_and_the_message_survives(damage):
    payload = random.Random(1).randbytes(2 * PIECE)
    first, second = Cutter().cut(payload)
    reassembler = Reassembler(1 << 20)
    reassembler.add(first, 0)
    assert reassembler.add(dataclasses.replace(second, **{"data": bytes(PIECE), **damage}), 0) is None
    assert reassembler.add(second, 0) == payload


def test_unfinished_messages_are_bounded_and_expire():
    reassembler = Reassembler(1 << 20)
    for id in range(10_000):
        reassembler.add(Fragment(id, 0, 2, 2 * PIECE, bytes(PIECE)), 0)
    assert len(reassembler.unfinished) == MOST_UNFINISHED
    assert reassembler.add(Fragment(9999, 1, 2, 2 * PIECE, bytes(PIECE)), LIFETIME) is None
    assert len(reassembler.unfinished) == 1
