"""Names for bots. They travel and are recorded in English, and each window translates them word by word."""

import random
from collections.abc import Container

MANNERS = (
    "Iron Jade Sleepy Tipsy Silent Paper Thunder Misty Little Old Hungry Lucky Crooked Velvet Dizzy Humble"
)
SCHOOLS = (
    "Heron Otter Gecko Cricket Carp Yak Magpie Badger Noodle Teapot Radish Gourd Lantern Turnip Moth Plum"
)
SPARE_NAME = "Novice"


def invent_name(dice: random.Random, taken: Container[str]) -> str:
    """There are enough for a full room."""
    names = (f"{manner} {school}" for manner in MANNERS.split() for school in SCHOOLS.split())
    return dice.choice([name for name in names if name not in taken] or [SPARE_NAME])
