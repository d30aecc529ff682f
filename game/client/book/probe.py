"""Finds out what a server speaks, by steps that harm none of the servers that share the book's port.

A bare `List|` comes first. A length before it would crash a server that expects none, so that is
tried only after the server has proved to be awake and has still sent no bare text.
"""

import math
import re
import time

from game.client.book.codec import LONGEST_MESSAGE, TextCodec
from game.client.book.pacer import TurnTaker
from game.client.book.splitter import NAME, Splitter
from game.messages import WIRE
from net import Failure, LengthPrefix, NetManager, Plain, Reason, State, Wire
from net.protocol.clock_sync import Clock

_FIRST_PATIENCE, _SECOND_PATIENCE = 1.0, 5.0  # seconds for the reply to List
_FLUSH_AFTER = 0.03  # seconds of silence that end a message with no other end
_CLOSING_TIME = 5.0  # seconds; a server that is only slow would crash if it found the connection gone
_FRAMED = re.compile(rb".[\x00-\x1f]" + NAME.pattern, re.DOTALL)


class Attempt:
    """One connection to a server, and what came of it."""

    def __init__(self, address: str, clock: Clock, framed: bool = False, patience: float = _FIRST_PATIENCE):
        self.codec = TextCodec(framed, clock)
        self._address = address
        self._clock = clock
        self._is_last = patience == _SECOND_PATIENCE
        self.pacer = TurnTaker(address, patience)
        self.wire = Wire(
            self.codec,
            "book",
            framing=(lambda limit: LengthPrefix(limit, 2, "little")) if framed else Splitter,
            plain=Plain(flush_after=_FLUSH_AFTER, pacer=lambda: self.pacer),
            largest_from_server=LONGEST_MESSAGE,
            closing_time=_CLOSING_TIME,
        )

    def follow_up(self) -> "Attempt":
        """What to try, now that this connection has ended without a List. Raises Failure."""
        address, opening = self._address, self.pacer.opening
        if opening.startswith(WIRE.name.encode()):
            raise Failure(Reason.OTHER_PROTOCOL, f"{address} is a Brawl server; join it without --wire book.")
        if not self._is_last:
            if _FRAMED.match(opening) or (not opening and self.pacer.hung_up):
                return Attempt(address, self._clock, True, _SECOND_PATIENCE)
            if NAME.match(opening):  # it may only have been slow
                return Attempt(address, self._clock, False, _SECOND_PATIENCE)
        raise no_dialect(address)


def no_dialect(address: str) -> Failure:
    sentence = (
        f"{address} speaks none of the book's dialects (plain, comma and space, terminator, "
        "length prefix); check that it is the brawl server of chapter 3, and that it is not paused."
    )
    return Failure(Reason.OTHER_PROTOCOL, sentence)


def check_silent(address: str) -> None:
    """Raises Failure unless the server ignores chapter 3's text, as the JSON framework does.

    One of the framework's frames would crash a chapter 3 server. The one with a length prefix ignores
    bare text too, but it tells everyone else when a connection leaves, so a second one listens. Blocks.
    """
    witness = _Probe(address, patience=math.inf)
    with witness.net:
        witness.wait_while(State.CONNECTING)
        witness.check()
        leaver = _Probe(address, patience=0.1)
        with leaver.net:
            leaver.wait_while(*State)
        leaver.check()
    witness.check()  # it has now read to the end


class _Probe:
    """A connection that sends a bare `List|`, and notes whether anything at all comes."""

    def __init__(self, address: str, patience: float) -> None:
        attempt = Attempt(address, time.perf_counter, patience=patience)
        self.net = NetManager(attempt.wire)
        self._address, self._pacer = address, attempt.pacer
        self.net.connect(address)

    def wait_while(self, *states: State) -> None:
        """Also returns when something has come, or the connection has ended."""
        while self.net.state in states and not (self.net.failure or self._pacer.opening):
            self.net.update(wait=0.05)

    def check(self) -> None:
        self.net.update()
        if self._pacer.opening:
            advice = "for chapter 3's brawl, use join --wire book"
            raise Failure(Reason.OTHER_PROTOCOL, f"{self._address} is no JSON framework server; {advice}.")
        if self.net.failure and not self._pacer.hung_up:
            raise self.net.failure
