"""Names for bots."""

import random
from collections.abc import Container

_MANNERS = (
    "Iron Jade Sleepy Tipsy Silent Paper Thunder Misty Little Old Hungry Lucky Crooked Velvet Dizzy Humble"
)
_SCHOOLS = (
    "Heron Otter Gecko Cricket Carp Yak Magpie Badger Noodle Teapot Radish Gourd Lantern Turnip Moth Plum"
)


def invent_name(dice: random.Random, taken: Container[str]) -> str:
    """There are enough for a full room."""
    names = (f"{manner} {school}" for manner in _MANNERS.split() for school in _SCHOOLS.split())
    return dice.choice([name for name in names if name not in taken] or ["Novice"])
