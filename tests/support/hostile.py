"""Messages that pass every declared check, and are otherwise as awkward as can be."""

import enum
import functools
import types
import typing

from hypothesis import strategies as st

from game.sim.catalogue import ARENAS, RULE_SETS, load_arena, load_rules
from game.sim.facts import MatchStarted
from game.sim.units import Instant
from net import Registry

NASTY = ["\0", "\u200b", "\u0301", "\n", "\x1b[2J", "\u202e", "<img src=x>", "{0}%s", "😀", "张三", " "]


@functools.cache
def values_of(hint):
    """Small numbers are favoured, so that facts meet the same fighters at about the same time."""
    bounds = None
    if typing.get_origin(hint) is typing.Annotated:
        hint, *_, bounds = typing.get_args(hint)
    if hint is bool:
        return st.booleans()
    if hint in (int, float):
        low, high = int(bounds.low), int(bounds.high)
        near = [st.integers(max(low, -reach), min(high, reach)) for reach in (3, 2000)]
        return st.one_of(near[0], near[1] if high > 1023 else near[0].map(int), st.sampled_from([low, high]))
    if hint is str:
        text = st.lists(st.sampled_from(NASTY) | st.text(max_size=8), max_size=5).map("".join)
        return text.map(lambda text: text.ljust(bounds.least, "x")[: bounds.most])
    if hint is bytes:
        return st.binary(min_size=bounds.least, max_size=bounds.most) if bounds else st.binary()
    if hint is types.NoneType:
        return st.none()
    if typing.get_origin(hint) is tuple and ... not in typing.get_args(hint):
        return st.tuples(*map(values_of, typing.get_args(hint)))
    if typing.get_origin(hint) is tuple:
        least, most = (bounds.least, min(bounds.most, max(bounds.least, 8))) if bounds else (0, 8)
        return st.lists(values_of(typing.get_args(hint)[0]), min_size=least, max_size=most).map(tuple)
    if isinstance(hint, enum.EnumType):
        return st.sampled_from(hint)
    if typing.get_origin(hint) in (types.UnionType, typing.Union):
        return st.one_of(*map(values_of, typing.get_args(hint)))
    if hint is MatchStarted:
        rules = st.sampled_from([load_rules(name).text for name in RULE_SETS])
        arenas = st.sampled_from([load_arena(name).text for name in ARENAS])
        return st.builds(MatchStarted, values_of(Instant), rules, arenas)
    Registry(hint)  # resolves the hints
    return st.builds(hint, *(values_of(hint.HINTS[name]) for name in hint.__struct_fields__))


@st.composite
def damaged(draw, sound):
    """Bytes from `sound`, with a few stretches cut out, doubled or overwritten."""
    data = draw(sound)
    noise = st.binary(max_size=6) | st.text('#S1.=:[]"\n-9e', max_size=3).map(str.encode)
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(data)))
        end = start + draw(st.integers(0, 6))
        data = data[:start] + draw(noise | st.just(data[start:end] * 2)) + data[end:]
    return data
