"""What real servers sent, however it is cut."""

import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from game.client.book.codec import LONGEST_MESSAGE, TextCodec
from game.client.book.messages import Attack, Die, Enter, Entry, Hit, Leave, List, Move, heading_of, way_of
from game.client.book.mirror import Mirror
from game.client.book.splitter import Splitter
from game.sim import facts
from net import LengthPrefix, ProtocolError
from tests.support.book import recording

GAMES = {"plain-game": "plain", "terminator-game": "terminator", "length-prefix-game": "length prefix"}
LULL = b""


def decode(reads, framed=False):
    """The messages, and the codec that has read them."""
    codec = TextCodec(framed, itertools.count().__next__)
    framing = LengthPrefix(LONGEST_MESSAGE, 2, "little") if framed else Splitter(LONGEST_MESSAGE)
    messages = [codec.decode(payload).message for data in [*reads, LULL] for payload in framing.feed(data)]
    return messages, codec


def received(name, client, case=None):
    rows = recording(name)
    return [
        row["data"] for row in rows if (row.get("case"), row["client"], row["dir"]) == (case, client, "recv")
    ]


def conversations():
    for name in [*GAMES, "plain-edge-cases"]:
        for case, client in dict.fromkeys((row.get("case"), row["client"]) for row in recording(name)):
            if reads := received(name, client, case):
                yield pytest.param(reads, name.startswith("length"), id=f"{case or name}-{client}")


@pytest.mark.parametrize(("reads", "framed"), list(conversations()))
def test_any_splitting_gives_the_same_messages(reads, framed):
    expected, whole = decode(reads, framed)[0], b"".join(reads)
    assert len(expected) == whole.count(b"|")
    dice = random.Random(1)
    cuts = [
        [],
        range(len(whole)),
        *(sorted(dice.sample(range(len(whole)), len(whole) // 9)) for _ in range(8)),
    ]
    cuts += [[cut] for cut in range(0, len(whole), 1 + len(whole) // 64)]
    for cut in cuts:
        parts = [whole[start:end] for start, end in itertools.pairwise([0, *cut, len(whole)]) if end > start]
        assert decode(parts, framed)[0] == expected


@pytest.mark.parametrize("name", GAMES)
def test_each_game_reads_as_it_was_played(name):
    messages, codec = decode(received(name, "C"), name.startswith("length"))
    first_port = 22504 if name.startswith("length") else 22500
    a, b, c = (f"127.0.0.1:{first_port + number}" for number in range(3))
    full = codec.dialect.health
    assert codec.dialect.name == GAMES[name]
    assert messages[:9] == [
        Enter(c, (0, 4)),
        List((Entry(a, (-3, 2), full), Entry(b, (4, -1), full), Entry(c, (0, 4), full))),
        Move(a, (1.234568, -1)),
        Move(b, (3.5, -1)),
        Attack(a, 90),
        List((Entry(a, (1.234568, -1), full), Entry(b, (3.5, -1), full), Entry(c, (0, 4), full))),
        Move(a, (2, -1)),
        Attack(b, 270.5),
        Attack(a, 89.99999),
    ]
    assert {message.desc for message in messages if isinstance(message, Die)} == {b}
    assert messages[-2:] == [Leave(a), List((Entry(c, (0, 4), full),))]


@pytest.mark.parametrize(
    ("name", "first_blow", "answer"),
    [("plain-game", 75, 75), ("terminator-game", 89, 89), ("length-prefix-game", 80, 80)],
)
@pytest.mark.parametrize("lulls", [False, True])
def test_each_game_becomes_the_right_facts(name, first_blow, answer, lulls):
    reads = received(name, "C")
    messages, codec = decode([part for data in reads for part in [data, LULL][: 1 + lulls]], "length" in name)
    mirror = Mirror()
    mirror.full_health = codec.dialect.health
    for at, message in enumerate(messages):
        if message:
            mirror.hear(message, at * 100)
    news = mirror.take_news()
    c, a, b = (fact.id for fact in news if isinstance(fact, facts.Entered))
    hurts = [(fact.id, getattr(fact, "hp", 0)) for fact in news if isinstance(fact, facts.Hit)]
    assert hurts[0] == (b, first_blow)
    assert hurts[-4:] == [(b, 0), (a, answer), (b, 0), (a, 0)]  # the last two by leaving
    assert next(fact.by for fact in news if isinstance(fact, facts.KnockedOut)) == a
    assert [fact.id for fact in news if isinstance(fact, facts.Spawned)] == [c, a, b, b]
    assert [fact.id for fact in news if isinstance(fact, facts.Left)] == [b, a]
    assert list(mirror.world.fighters) == [c]


def last_message(case):
    return decode(received("plain-edge-cases", "A", case))[0][-1]


def test_numbers_as_csharp_prints_them():
    assert [entry.place for entry in last_message("server-locale-de_DE").entries] == [(1.5, 2.25), (3, 4)]
    assert [entry.place for entry in last_message("number-formats").entries] == [None, (3, 4)]
    assert last_message("number-formats").entries[0].hp == 100
    assert len(last_message("long-list-1024-byte-reads").entries) == 23


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Attack|a:1,90,HitMove|a:1, 5, 0, 6, Move", [Attack("a:1", 90), Move("a:1", (5, 6))]),
        ("Enter|a:1,1,0,2,0,勇者,Move|a:1,5,0,5\n", [Enter("a:1", (1, 2)), Move("a:1", (5, 5))]),
        ("Attack|helloMove|a:1,NaN,0,1,Leave|,", [None, None, None]),
        ("Die|a:1Chat|helloDie|b:2|", [Die("a:1"), None, Die("b:2")]),
        ("Hit|a:1,b:2,", [Hit("a:1", "b:2")]),
        (
            "List|a:1,0,0,0,0,-100,7,b:2,1,0,2,90,75,3,",
            [List((Entry("a:1", (0, 0), -100), Entry("b:2", (1, 2), 75)))],
        ),
        ("List|a:1,−3,5,0,2,25,100,", [List((Entry("a:1", (-3.5, 2), 100),))]),
        ("List|a:1,b:2,", [None]),
        ("List|", [List()]),
    ],
)
def test_oddities(text, expected):
    assert decode([text.encode()])[0] == expected


def test_a_message_cut_by_a_lull_is_read_again_when_the_rest_comes():
    reads = [b"List|a:1,1,0,2,0,10", LULL, b"0,NO,", LULL, b"=Die|a:1,b", LULL, b":2,90,-5="]
    messages, codec = decode(reads)
    assert messages[-2:] == [List((Entry("a:1", (1, 2), 100),)), Die("b:2", "a:1")]
    assert all(entry.hp == 100 for message in messages[:-1] if message for entry in message.entries)
    assert codec.dialect.name == "terminator"


@pytest.mark.parametrize("name", GAMES)
def test_we_write_what_the_recorded_clients_wrote(name):
    framed = name.startswith("length")
    codec = decode(received(name, "C"), framed)[1]
    sent = {row["data"][2 * framed :].rstrip(b",") for row in recording(name) if row["dir"] == "send"}
    a, b = (f"127.0.0.1:{22500 + 4 * framed + number}" for number in range(2))
    for message in List(), Enter(a, (-3, 2)), Move(a, (2, -1), 90), Attack(a, 90), Hit(a, b, 90):
        written = codec.encode(message).rstrip(b",")
        if name == "plain-game" and isinstance(message, Move):  # we add eulY, which this server ignores
            written = written.removesuffix(b",90")
        assert written in sent


def test_fractions_are_written_for_every_locale():
    assert decode([])[1].encode(Move("a:1", (1.5, -0.0001))) == b"Move|a:1,15E-1,0,0,0,"


def test_a_heading_runs_clockwise_from_z():
    assert [heading_of(way) for way in [(0, 1), (1, 0), (0, -1), (-1, 0)]] == [0, 90, 180, 270]
    assert way_of(90) == pytest.approx((1, 0))


def test_a_message_without_end_is_refused_and_junk_is_not_kept():
    splitter = Splitter(100)
    assert [splitter.feed(b"x" * 99) for _ in range(5)] == [[]] * 5
    with pytest.raises(ProtocolError):
        splitter.feed(b"List|" + b"1," * 50)


NAMES = st.sampled_from(["Enter", "Move", "Attack", "Hit", "Hurt", "Die", "Leave", "List"])
DESCS = st.sampled_from(["a:1", "b:2", "me", "", "\u202e" * 20])
NUMBERS = st.sampled_from(
    ["0", "1", "-100", "100", "2.5", "5E-07", "1e308", "-1e308", "1e-320", "NaN", "∞", "٣"]
)
FIELDS = st.builds(
    lambda descs, numbers: ",".join(descs + numbers),
    st.lists(DESCS, min_size=1, max_size=2),
    st.lists(NUMBERS),
)
TEXTS = st.builds(
    "{}|{}{}".format, NAMES, st.lists(FIELDS, max_size=3).map(",".join), st.sampled_from([",", "=", ""])
)


@given(st.lists(TEXTS.map(str.encode) | st.binary(), min_size=10, max_size=40))
def test_nothing_that_a_server_sends_raises(reads):
    mirror = Mirror()
    mirror.my_desc = "me"
    for at, message in enumerate(decode(reads)[0]):
        if message:
            mirror.hear(message, at * 50)
    for fighter in mirror.world.fighters.values():
        assert 0 <= fighter.hp <= 100
        assert max(map(abs, fighter.position(1e9))) <= 20
