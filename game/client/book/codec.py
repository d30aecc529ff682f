"""The book's messages as text, `Name|field,field,...`: strict in writing and lenient in reading."""

import itertools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from game.client.book.messages import (
    Attack,
    Die,
    Enter,
    Entry,
    Heard,
    Hit,
    Incoming,
    Leave,
    List,
    Move,
    Outgoing,
)
from game.sim.units import MOST_FIGHTERS, Point
from net.security.rate_limits import TokenBucket

LONGEST_MESSAGE = 32 << 10  # bytes; a List of MOST_FIGHTERS takes less
_LIST_BYTES_PER_SECOND = 8 * LONGEST_MESSAGE  # more were never asked for, and are not read
_DESC = re.compile(r"[^\x00-\x1f=]{1,64}")
_FRACTION = re.compile(r"\d*[1-9](E[-+]\d+)?")  # C# prints no zero at the end of one


@dataclass(frozen=True)
class Dialect:
    name: str
    separator: str
    ending: str
    health: int = 100


# With a comma at the end, a message survives being read together with the next.
PLAIN = Dialect("plain", ",", ",")
SPACED = Dialect("comma and space", ", ", ", ")
TERMINATED = Dialect("terminator", ",", "=")
PREFIXED = Dialect("length prefix", ",", "", health=5)


class TextCodec:
    """Serves one connection, whose dialect it learns from the replies to List."""

    def __init__(self, framed: bool, clock: Callable[[], float]) -> None:
        self.dialect = PLAIN
        self._framed = framed
        self._clock = clock
        self._lists = TokenBucket(_LIST_BYTES_PER_SECOND, _LIST_BYTES_PER_SECOND, clock())
        self._surplus = 0  # numbers that follow hp in each entry of a List

    def encode(self, message: Outgoing) -> bytes:
        dialect, name = self.dialect, type(message).__name__
        fields: list[str | float]
        match message:
            case List():
                return b"List|=" if dialect is TERMINATED else b"List|"
            case Enter(desc, (x, y)):
                fields = [desc, x, 0, y, 0]
            case Attack(desc, heading):
                fields = [desc, heading]
            case Move(desc, (x, y), heading) if dialect is PLAIN:
                # Some servers exit without eulY, and the others ignore it. List may print it again, and
                # is easier to read without one more decimal comma.
                fields = [desc, x, 0, y, round(heading)]
            case Move(desc, (x, y)):
                fields = [desc, x, 0, y]
            case Hit(desc, victim) if dialect is PREFIXED:
                name, fields = "Hurt", [desc, victim, 1]
            case Hit(desc, victim):
                fields = [desc, victim]
        if dialect is TERMINATED and isinstance(message, Move | Hit):
            fields.append(message.heading)
        return f"{name}|{dialect.separator.join(map(_spell, fields))}{dialect.ending}".encode()

    def decode(self, payload: bytes) -> Heard:
        now = self._clock()
        name, _, text = payload.decode(errors="replace").partition("|")
        if name != "List":
            return Heard(self._read(name, _split(text)), now)
        return Heard(self._read_list(text) if self._lists.take(now, len(payload) + 64) else None, now)

    def _read(self, name: str, fields: list[str]) -> Incoming | None:
        if not _DESC.fullmatch(fields[0]):
            return None
        terminated = self.dialect is TERMINATED
        match name, fields:
            case "Enter" | "Move", [desc, x, _, z, *_] if place := _place(x, z):
                return Enter(desc, place) if name == "Enter" else Move(desc, place)
            case "Attack", [desc, heading, *_] if (degrees := _finite(heading)) is not None:
                return Attack(desc, degrees)
            case "Hit", [desc, victim, *more] if _DESC.fullmatch(victim):
                return Hit(desc, victim, hp=_finite(more[1]) if terminated and len(more) > 1 else None)
            case "Hurt", [desc, victim, damage, *_] if _DESC.fullmatch(victim):
                return Hit(desc, victim, damage=_finite(damage) or 0)
            case "Die", [by, victim, *_] if terminated and _DESC.fullmatch(victim):
                return Die(victim, by)
            case "Die", [desc, *_]:
                return Die(desc)
            case "Leave", [desc, *_]:
                return Leave(desc)
        return None

    def _read_list(self, text: str) -> List | None:
        """An entry is a desc and the numbers after it, which may be more than five."""
        fields = _split(text)
        if not self._framed and not text.endswith("="):
            del fields[-1]  # it has no comma after it, so it may be cut short
        runs = [list(run) for _, run in itertools.groupby(fields, lambda field: _number(field) is None)]
        found = [
            (words[-1], numbers)
            for words, numbers in itertools.pairwise(runs)
            if len(numbers) >= 5 and _number(numbers[0]) is not None
        ]
        if not found and text.strip("= \r\n"):
            return None
        if self.dialect is PLAIN:  # any other, once seen, is sure
            self.dialect = self._dialect_of(text)
        entries = (self._read_entry(desc, numbers) for desc, numbers in found[: 2 * MOST_FIGHTERS])
        return List(tuple(entry for entry in entries if entry))

    def _read_entry(self, desc: str, numbers: list[str]) -> Entry | None:
        # A connection that has not yet entered has no decimal comma, so its numbers can be counted.
        if numbers[:4] == ["0"] * 4 and not _FRACTION.fullmatch(numbers[4]):
            self._surplus = len(numbers) - 5
        x, _, z, _, hp = _join_decimals(numbers[: len(numbers) - self._surplus]) or numbers[:5]
        health = _finite(hp)
        return Entry(desc, _place(x, z), health) if health is not None and _DESC.fullmatch(desc) else None

    def _dialect_of(self, text: str) -> Dialect:
        if text.endswith("="):
            return TERMINATED
        if ", " in text:
            return SPACED
        # A server that only put a length before the book's own text still wants Hit, and exits on Hurt.
        return PREFIXED if self._framed and text and not text.rstrip().endswith(",") else PLAIN


def _spell(field: str | float) -> str:
    """1.5 is written 15E-1: to C#, a point means 15 in a German locale and is fatal in a French one."""
    if isinstance(field, str):
        return field
    digits, places = round(field * 1000), 3
    while places and not digits % 10:
        digits, places = digits // 10, places - 1
    return f"{digits}E-{places}" if places else str(digits)


def _split(text: str) -> list[str]:
    return [field.strip() for field in re.split(r"[,/|]", text.removesuffix("="))]


def _number(field: str) -> float | None:
    try:
        return float(field.replace("−", "-").replace("∞", "inf"))
    except ValueError:
        return None


def _finite(field: str) -> float | None:
    number = _number(field)
    return number if number is not None and math.isfinite(number) else None


def _place(x: str, z: str) -> Point | None:
    across, down = _finite(x), _finite(z)
    return None if across is None or down is None else (across, down)


def _join_decimals(numbers: list[str]) -> list[str] | None:
    """x, y, z, eulY and hp, from a server that prints 1.5 as `1,5`.

    Of the ways to read them, the best has the fighter nearest the ground, and fractions furthest left.
    """
    readings = []
    for broken in itertools.combinations(range(4), len(numbers) - 5) if len(numbers) > 5 else ():
        rest = iter(numbers)
        parts = [(next(rest), next(rest) if index in broken else None) for index in range(5)]
        if all(tail is None or (_FRACTION.fullmatch(tail) and "." not in head) for head, tail in parts):
            readings.append([f"{head}.{tail}" if tail else head for head, tail in parts])
    return min(readings, key=lambda reading: abs(_finite(reading[1]) or 0), default=None)
