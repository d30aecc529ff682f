"""The marks of an arena's grid, by what they do."""

from game.sim.combat.effects import PICKUP_TILES
from game.sim.units import Point

Tile = tuple[int, int]  # column, row

FLOOR, SLIPPERY = ".", "_"
WALLS = "#O"
BARRIER = "~"
SPAWN_TEAMS = {"S": 0, "1": 1, "2": 2}

# The rest came with version 2 of the format.
PIT, DEEP_WATER = PITS = "XW"
CRATE, KEG = PROPS = "CK"
VENTS = "*+"  # the second fires half a beat after the first
SPRINGS: dict[str, Point] = {"^": (0, -1), "V": (0, 1), "<": (-1, 0), ">": (1, 0)}
SHRINE = "Z"
STANDS = "AB"  # of each team's scroll
GATE = "E"  # where enemies come in
TERRAIN = PITS + PROPS + VENTS + "".join(SPRINGS)
PLACES = SHRINE + STANDS + GATE
NEWER_TILES = TERRAIN + PLACES

STOPS_ATTACKS = WALLS + PROPS
STOPS_FLIGHT = STOPS_ATTACKS + BARRIER  # a dash or a knock-back
STOPS_FIGHTERS = STOPS_FLIGHT + PITS  # on foot

TILES = ".,_" + WALLS + BARRIER + "".join([*SPAWN_TEAMS, *PICKUP_TILES]) + NEWER_TILES

# Under a version 1 rule set, terrain only stands in the way, or is floor.
INERT = str.maketrans(
    dict.fromkeys(TERRAIN, FLOOR) | dict.fromkeys(PITS, BARRIER) | dict.fromkeys(PROPS, "O")
)
