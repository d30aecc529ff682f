"""The addresses that may not connect.

Several servers can share the file, and several machines a directory. So a lifted ban is kept for a while,
and of two entries for one address the later counts.
"""

import ipaddress
import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated

from game.common.text import CHAT_LIMIT, clean
from net import Message, Range, Size, message
from net.address import origin_of

_REMEMBERED = 30 * 86_400  # seconds for which a ban that is over is kept, so that no other server revives it

Network = ipaddress.IPv4Network | ipaddress.IPv6Network
Moment = Annotated[int, Range(0, 2**36)]  # seconds since 1970


@message(0)
class Ban(Message):
    address: Annotated[str, Size(64)]
    reason: Annotated[str, Size(CHAT_LIMIT)] = ""
    until: Moment = 0  # 0 for no end
    changed: Moment = 0
    lifted: bool = False

    def in_force(self) -> bool:
        return not self.lifted and (not self.until or time.time() < self.until)

    def forgotten(self) -> bool:
        return not self.in_force() and max(self.changed, self.until) < time.time() - _REMEMBERED

    def outranking(self, rival: "Ban | None") -> "Ban":
        """This entry as of now, and later than `rival` whatever clock made that one."""
        return replace(self, changed=max(int(time.time()), rival.changed + 1 if rival else 0))

    @property
    def rank(self) -> tuple[int, bool, int]:
        """Settles a tie in the same way on every server. Their Pythons may clean a reason differently."""
        return self.changed, self.lifted, self.until

    @property
    def term(self) -> str:
        end = datetime(1970, 1, 1) + timedelta(seconds=self.until)  # Windows' gmtime stops at the year 3000
        return f"until {end:%Y-%m-%d %H:%M} UTC" if self.until else "for good"


def network_of(address: str) -> Network | None:
    """An address or a range. An IPv6 address stands for its /64, as it does in every limit."""
    try:
        network = ipaddress.ip_network(address.strip(), strict=False)
    except ValueError:
        return None
    if mapped := getattr(network.network_address, "ipv4_mapped", None):
        return ipaddress.IPv4Network((mapped, network.prefixlen - 96))
    narrow = network.prefixlen > 64
    return ipaddress.ip_network(origin_of(str(network.network_address))) if narrow else network


def spelled(network: Network) -> str:
    return str(network).removesuffix("/32") if network.version == 4 else str(network)


class BanTable:
    """Never changed once made, so any thread may read it."""

    def __init__(self, bans: Iterable[Ban] = ()) -> None:
        self.entries: dict[Network, Ban] = {}
        for ban in sorted(bans, key=lambda ban: (ban.rank, ban.reason)):
            if network := network_of(ban.address):
                self.entries[network] = replace(ban, address=spelled(network), reason=clean(ban.reason))
        self.entries = {network: ban for network, ban in self.entries.items() if not ban.forgotten()}
        self._prefixes = {network.prefixlen for network in self.entries}

    def in_force(self) -> list[Ban]:
        return [ban for ban in self.entries.values() if ban.in_force()]

    def find(self, address: str) -> Ban | None:
        """A ban in force that covers `address`."""
        if self.entries and (network := network_of(address)):
            for prefix in self._prefixes:
                ban = prefix <= network.prefixlen and self.entries.get(network.supernet(new_prefix=prefix))
                if ban and ban.in_force():
                    return ban
        return None
