"""The quick, seeded half of fuzzing. tests/benchmarks/fuzz.py runs the same parsers at length."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from game.messages import WIRE, FromClient
from tests.support import parsers
from tests.support.hostile import damaged, values_of


@pytest.mark.parametrize("parse", parsers.samples(), ids=lambda parse: parse.__name__)
@settings(max_examples=40)
@given(data=st.data())
def test_a_parser_takes_its_input_or_refuses_it_in_its_own_way(parse, data):
    sound = st.sampled_from(parsers.samples()[parse])
    parse(data.draw(sound | damaged(sound) | st.binary(max_size=300)))


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from([b"t", b"u"]), values_of(FromClient)), max_size=6))
def test_no_order_of_messages_makes_the_server_raise(script):
    payloads = [channel + WIRE.codec.encode(message)[:254] for channel, message in script]
    parsers.session(parsers.samples()[parsers.session][0] + parsers.joined(*payloads))
