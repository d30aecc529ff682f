"""The addresses and identities that may not connect.

Several servers can share the file, and several machines a directory. So a lifted ban is kept for a while,
and of two entries with one key the later counts (last writer wins, with tombstones).
"""

import ipaddress
import math
import time
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated

from msgspec.structs import replace

from game.common.text import CHAT_LIMIT, NAME_LIMIT, clean
from net import Message, Range, Size, message
from net.address import origin_of

_REMEMBERED = 30 * 86_400  # seconds for which a ban that is over is kept, so that no other server revives it

Network = ipaddress.IPv4Network | ipaddress.IPv6Network
UnixTime = Annotated[int, Range(0, 2**36)]  # seconds since 1970
Revision = Annotated[int, Range(0, 2**36)]  # counts the saves of bans.toml


@message(2)
class Ban(Message):
    """Refuses everyone at the address, and the identity wherever it is. Either may be empty."""

    address: Annotated[str, Size(64)] = ""
    reason: Annotated[str, Size(CHAT_LIMIT)] = ""
    until: UnixTime = 0  # 0 for no end
    changed: UnixTime = 0
    lifted: bool = False
    identity: Annotated[str, Size(32)] = ""
    name: Annotated[str, Size(CHAT_LIMIT)] = ""  # only so that the operator can tell whose ban it is

    def normalised(self) -> "Ban | None":
        """In the one spelling that tables hold. None if the address is wrong, or if it bans nobody."""
        network, identity = network_of(self.address), self.identity.strip().lower()
        if not network and (self.address.strip() or not identity):
            return None
        address, name = spelled(network) if network else "", clean(self.name, NAME_LIMIT)
        return replace(self, address=address, reason=clean(self.reason), identity=identity, name=name)

    @property
    def key(self) -> str:
        return f"{self.address} {self.identity}".strip()

    @property
    def end(self) -> float:
        return 0 if self.lifted else self.until or math.inf

    def in_force(self) -> bool:
        return time.time() < self.end

    def forgotten(self) -> bool:
        return not self.in_force() and max(self.changed, self.until) < time.time() - _REMEMBERED

    def outranking(self, rival: "Ban | None") -> "Ban":
        """This entry as of now, and later than `rival` whatever clock made that one."""
        return replace(self, changed=max(int(time.time()), rival.changed + 1 if rival else 0))

    @property
    def rank(self) -> tuple[int, bool, float]:
        """Settles a tie in the same way on every server. Their Pythons may clean a reason differently."""
        return self.changed, self.lifted, self.until or math.inf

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

    def __init__(self, bans: Iterable[Ban] = (), base: "BanTable | None" = None) -> None:
        """The entries of `base`, and those of `bans` that outrank them."""
        entries = dict(base.entries) if base else {}
        for given in bans:
            if given != entries.get(given.key) and (ban := given.normalised()):
                rival = entries.get(ban.key, ban)
                entries[ban.key] = max(rival, ban, key=lambda ban: (ban.rank, ban.reason, ban.name))
        self.entries: dict[str, Ban] = {key: ban for key, ban in entries.items() if not ban.forgotten()}
        shortest_first = sorted(self.entries.values(), key=lambda ban: ban.end)
        self._by_address = {ban.address: ban for ban in shortest_first if ban.address}
        self._by_identity = {ban.identity: ban for ban in shortest_first if ban.identity}
        self._prefixes = {int(address.partition("/")[2] or 32) for address in self._by_address}

    def in_force(self) -> list[Ban]:
        return [ban for ban in self.entries.values() if ban.in_force()]

    def find(self, *addresses: str, identity: str = "") -> Ban | None:
        """The longest ban in force that covers one of the addresses or the identity."""
        found = [self._by_identity.get(identity)]
        for network in filter(None, map(network_of, addresses if self._prefixes else ())):
            ranges = (network.supernet(new_prefix=n) for n in self._prefixes if n <= network.prefixlen)
            found += (self._by_address.get(spelled(wider)) for wider in ranges)
        return max((ban for ban in found if ban and ban.in_force()), key=lambda ban: ban.end, default=None)
