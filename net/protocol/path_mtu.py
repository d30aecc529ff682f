"""Path MTU black hole detection: some tunnels and firewalls silently drop datagrams over a certain size.

Once the peer reports loss, heartbeats are padded to the largest datagram that was sent, until one is
answered. On a path that is too narrow none is, so UDP seems silent and TCP takes over.
"""

import math


class PathMtu:
    """For one direction. Sizes are those of payloads."""

    __slots__ = ("_probing_since", "largest_sent", "probe_size")

    def __init__(self) -> None:
        self.largest_sent = 0  # since probing last started
        self.probe_size = 0  # the size that heartbeats must have
        self._probing_since = -math.inf

    def start_probing(self, now: float) -> None:
        """Something that was sent may have been too large."""
        if self.largest_sent > self.probe_size:
            self.probe_size, self._probing_since = self.largest_sent, now
        self.largest_sent = 0

    def confirm(self, sent_at: float) -> None:
        """The heartbeat that left at this time has arrived."""
        if sent_at >= self._probing_since - 1e-6:  # an echoed time has been rounded
            self.probe_size = 0
