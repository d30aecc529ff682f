"""A set of tiles as a bitboard. Unlike thousands of tuples, it costs nothing to copy or to collect."""

import re
from collections.abc import Iterable, Iterator, Set
from typing import Any

from game.sim.arena.tiles import Tile


class TileSet(Set[Tile]):
    __slots__ = ("_stride", "bits")

    def __init__(self, bits: int, stride: int) -> None:
        self.bits, self._stride = bits, stride

    def __contains__(self, tile: Any) -> bool:
        column, row = tile
        return 0 <= column < self._stride and row >= 0 and bool(self.bits >> column + row * self._stride & 1)

    def __iter__(self) -> Iterator[Tile]:
        for bit in re.finditer("1", f"{self.bits:b}"[::-1]):
            yield bit.start() % self._stride, bit.start() // self._stride

    def __len__(self) -> int:
        return self.bits.bit_count()

    @classmethod
    def _from_iterable(cls, tiles: Iterable[Any]) -> frozenset[Any]:
        """What the operators of a set give."""
        return frozenset(tiles)

    def among(self, tiles: Iterable[Tile]) -> frozenset[Tile]:
        return frozenset(filter(self.__contains__, tiles))

    def connected_to(self, tile: Tile) -> "TileSet":
        """A flood fill, a whole front at a time. It is empty if the tile is not in the set."""
        unvisited, stride = self.bits, self._stride
        front = unvisited & bits_of([tile], stride)
        while front:
            unvisited ^= front
            front = (front << 1 | front >> 1 | front << stride | front >> stride) & unvisited
        return TileSet(self.bits ^ unvisited, stride)

    def without(self, tiles: Set[Tile]) -> "TileSet":
        return TileSet(self.bits & ~bits_of(tiles, self._stride), self._stride)


def bits_of(tiles: Iterable[Tile], stride: int) -> int:
    return sum(1 << column + row * stride for column, row in tiles)
