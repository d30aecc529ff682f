"""Messages that pass every declared check, and are otherwise as awkward as can be."""

import enum
import functools
import types
import typing

from hypothesis import strategies as st

from game.common.files import FileError
from game.sim import facts
from game.sim.catalogue import ARENAS, RULE_SETS, load_arena, load_rules
from game.sim.combat.characters import MOST_PARTS, Part, Slot
from game.sim.combat.effects import EFFECTS
from game.sim.facts import MatchStarted
from game.sim.rules_file import built_in_characters, parse_rules
from game.sim.units import TURN, Instant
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
        return st.builds(MatchStarted, values_of(Instant), rules, arenas, st.just(built_in_characters()))
    Registry(hint)  # resolves the hints
    return st.builds(hint, *(values_of(hint.HINTS[name]) for name in hint.__struct_fields__))


def extreme_rules(dice):
    """Three characters of any parts, with each number at one end of its range."""

    def part(kind):
        keys = [f'kind = "{kind.__name__.lower()}"']
        for name, hint in typing.get_type_hints(kind, include_extras=True).items():
            is_impact = name in ("damage", "push", "pull", "stun", "slow")
            if hint is bool:
                keys.append(f"{name} = {dice.choice(('true', 'false'))}")
            elif name not in ("art", "heal") and not (is_impact and kind.__name__ == "Wall"):
                bounds = typing.get_args(hint)[-1]
                keys.append(f"{name} = {dice.choice((bounds.low, bounds.high))}")
        return "{" + ", ".join(keys) + "}"

    def ability(slot):
        parts = ", ".join(map(part, dice.sample(typing.get_args(Part), dice.choice((1, MOST_PARTS)))))
        wait = "charge = 0" if slot is Slot.SPECIAL else f"cooldown = {dice.choice((0.1, 5))}"
        return f"{{wind_up = {dice.choice((0, 0.1))}, recovery = 0, {wait}, parts = [{parts}]}}"

    return rules_of_three(ability, "protection = 0")


def rules_of_three(ability, *settings):
    """Each character is drawn again until it keeps within the limit of hazards."""
    lines = ["version = 2", 'characters = ["a", "b", "c"]', *settings]
    for name in "abc":
        while True:
            own = [f"character.{name}.{slot.name.lower()} = {ability(slot)}" for slot in Slot]
            try:
                parse_rules("\n".join(["version = 2", *own]))
                break
            except FileError as error:
                assert "could keep up" in str(error)
        lines += own
    return "\n".join(lines)


def combat_fact(dice, world):
    """One that concerns the fighters and hazards of a client's world, at about the instants that it draws."""

    def instant():
        return max(int(world.own_time) + dice.choice((-300, -50, 0, 0, 30)), 0)

    def far_instant():
        return dice.choice((0, instant(), instant(), instant() + 500, 2**40))

    at, id, by = instant(), dice.randint(1, 3), dice.randint(0, 4)
    x, y, length = (dice.choice((0, 0, 100, -100, 9999)) for _ in range(3))
    slot, angle = dice.choice(list(Slot)), dice.choice((0, TURN // 2))
    hazard = dice.choice([0, *world.latest.hazards])
    source, times = (
        (dice.randrange(4), slot, dice.randrange(MOST_PARTS)),
        tuple(far_instant() for _ in range(4)),
    )
    return dice.choice(
        [
            *[facts.Used(at, id, slot, x, y, angle, length, dice.choice(((), (x,), (x, y))))] * 4,
            *[facts.HazardSet(at, hazard, id, *source, times, x, y, angle, length, by > 3, by > 1)] * 4,
            facts.HazardEnded(far_instant() % 2**20, hazard),
            facts.Guarded(at, id, angle, far_instant()),
            facts.Affected(at, id, dice.choice(list(EFFECTS)), far_instant()),
            facts.KnockedBack(at, id, x, y, (), dice.choice((1, 1000)), by > 2),
            facts.WallsSet(at, tuple((dice.randrange(30), dice.randrange(30)) for _ in range(by * 20))),
            dice.choice((facts.Parried, facts.Dodged, facts.KnockedOut))(at, id, by),
            facts.Blocked(at, id, by, 1000),
            *[facts.Spawned(at, id, x, y, dice.randrange(4))] * 2,
        ]
    )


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
