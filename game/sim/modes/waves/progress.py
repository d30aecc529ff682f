"""How far a match of waves has come, which is all of the mode that clients are sent."""

from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from game.sim.arena.file import LARGEST
from game.sim.arena.tiles import Tile
from game.sim.combat.boons import BOONS

OFFERINGS = 3
MOST_REVIVALS = 24  # at once; a mode's state has room for no more
_NUMBERS = 7
_HIGHEST = 99_999  # of a count, so that a broken server's still fits on the screen


class Offering(NamedTuple):
    boon: str
    tile: Tile


@dataclass(slots=True)
class Progress:
    wave: int = 1  # that is being fought, or has just been cleared
    to_come: int = 0  # its enemies that have not arrived yet
    second_winds: int = 0
    since: int = 0  # when the wave started
    break_until: int = 0  # when the next wave starts; 0 during a wave
    squad_at: int = 0  # when enemies next come through the open gates; 0 if none are about to
    open_gates: int = 0  # a bit for each of the arena's gates
    offerings: list[Offering] = field(default_factory=list)
    revivals: dict[int, int] = field(default_factory=dict)  # since when, by the fallen fighter's id

    @property
    def cleared(self) -> int:
        return self.wave - (not self.break_until)

    def packed(self) -> tuple[int, ...]:
        numbers = (
            self.wave,
            self.to_come,
            self.second_winds,
            self.since,
            self.break_until,
            self.squad_at,
            self.open_gates,
        )
        offered = [(list(BOONS).index(boon), _pack(tile)) for boon, tile in self.offerings]
        return *numbers, *chain(*(offered or [(-1, 0)] * OFFERINGS), *self.revivals.items())

    @classmethod
    def unpacked(cls, state: tuple[int, ...]) -> "Progress":
        """Any numbers at all give something that can be shown."""
        if len(state) < _NUMBERS:
            return cls()
        wave, to_come, second_winds = (min(max(count, 0), _HIGHEST) for count in state[:3])
        pairs, names = list(zip(state[_NUMBERS::2], state[_NUMBERS + 1 :: 2], strict=False)), list(BOONS)
        offerings = [Offering(names[i], _unpack(at)) for i, at in pairs[:OFFERINGS] if 0 <= i < len(names)]
        counts = max(wave, 1), to_come, second_winds
        return cls(*counts, state[3], state[4], state[5], state[6], offerings, dict(pairs[OFFERINGS:]))


def _pack(tile: Tile) -> int:
    return tile[0] + tile[1] * LARGEST


def _unpack(number: int) -> Tile:
    return number % LARGEST, number // LARGEST % LARGEST
