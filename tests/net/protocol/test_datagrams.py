import random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from net.protocol.control import CONTROL, Fragment
from net.protocol.datagrams import LARGEST_DATAGRAM, REPLAY_WINDOW, Decryptor, Encryptor
from net.protocol.fragments import FRAGMENT_BYTES, LIFETIME, MAX_INCOMPLETE, Fragmenter, Reassembler

KEY = bytes(range(16))


@given(st.lists(st.integers(0, REPLAY_WINDOW - 1)))
def test_each_datagram_opens_once_in_any_order(arrivals):
    encryptor, decryptor = Encryptor(KEY), Decryptor(KEY)
    sealed = [encryptor.encrypt(bytes([number])) for number in range(REPLAY_WINDOW)]
    opened = [decryptor.decrypt(sealed[number]) for number in arrivals]
    assert [payload[0] for payload in opened if payload] == list(dict.fromkeys(arrivals))


def test_a_datagram_older_than_the_window_is_dropped():
    encryptor, decryptor = Encryptor(KEY), Decryptor(KEY)
    sealed = [encryptor.encrypt(b"x") for _ in range(REPLAY_WINDOW + 1)]
    assert [decryptor.decrypt(sealed[number]) for number in (REPLAY_WINDOW, 0, 1)] == [b"x", None, b"x"]


def test_a_huge_counter_with_a_wrong_tag_changes_nothing():
    encryptor, decryptor = Encryptor(KEY), Decryptor(KEY)
    assert decryptor.decrypt(b"\xff" * 40) is None
    assert decryptor.decrypt(Encryptor(bytes(16)).encrypt(b"another key")) is None
    assert decryptor.decrypt(encryptor.encrypt(b"x")) == b"x"
    assert decryptor.loss == 0


def test_loss_is_the_share_that_did_not_come():
    encryptor, decryptor = Encryptor(KEY), Decryptor(KEY)
    for number in range(100):
        datagram = encryptor.encrypt(b"x")
        if number % 10 != 3:
            decryptor.decrypt(datagram)
    assert decryptor.loss == pytest.approx(0.1)


def test_the_last_nonce_is_never_followed_by_the_first():
    encryptor = Encryptor(KEY)
    encryptor.counter = 2**40 - 1
    encryptor.encrypt(b"x")
    with pytest.raises(OverflowError):
        encryptor.encrypt(b"x")


@given(st.integers(1, 20 * FRAGMENT_BYTES), st.randoms(use_true_random=False))
def test_fragments_make_the_whole_in_any_order_with_repeats(size, dice):
    payload = random.Random(size).randbytes(size)
    last, *rest = Fragmenter().split(payload)
    rest *= 2
    dice.shuffle(rest)
    reassembler = Reassembler(1 << 20)
    assert [reassembler.add(fragment, 0) for fragment in [*rest, last]] == [None] * len(rest) + [payload]


def test_the_largest_fragment_fits_a_datagram():
    fragment = Fragment(2**63, 919, 920, 1 << 20, bytes(FRAGMENT_BYTES))
    assert len(Encryptor(KEY, b"abcd").encrypt(CONTROL.encode(fragment))) <= LARGEST_DATAGRAM


def test_pieces_of_several_tries_add_up():
    cutter, reassembler, payload = Fragmenter(), Reassembler(1 << 20), bytes(2 * FRAGMENT_BYTES)
    assert reassembler.add(cutter.split(payload)[0], 0) is None
    assert reassembler.add(cutter.split(b"other" * FRAGMENT_BYTES)[1], 0) is None
    assert reassembler.add(cutter.split(payload)[1], 0) is None  # something else came between
    assert reassembler.add(cutter.split(payload)[0], 0) == payload


@pytest.mark.parametrize(
    "damage",
    [
        {"count": 0},
        {"index": 2},
        {"count": 3},
        {"count": 3, "total": 3 * FRAGMENT_BYTES},
        {"data": b"x"},
        {"total": 2**40},
    ],
)
def test_a_bad_piece_is_dropped_and_the_message_survives(damage):
    payload = random.Random(1).randbytes(2 * FRAGMENT_BYTES)
    first, second = Fragmenter().split(payload)
    reassembler = Reassembler(1 << 20)
    reassembler.add(first, 0)
    assert (
        reassembler.add(msgspec.structs.replace(second, **{"data": bytes(FRAGMENT_BYTES), **damage}), 0)
        is None
    )
    assert reassembler.add(second, 0) == payload


def test_unfinished_messages_are_bounded_and_expire():
    reassembler = Reassembler(1 << 20)
    for id in range(10_000):
        reassembler.add(Fragment(id, 0, 2, 2 * FRAGMENT_BYTES, bytes(FRAGMENT_BYTES)), 0)
    assert len(reassembler.incomplete) == MAX_INCOMPLETE
    assert reassembler.add(Fragment(9999, 1, 2, 2 * FRAGMENT_BYTES, bytes(FRAGMENT_BYTES)), LIFETIME) is None
    assert len(reassembler.incomplete) == 1
