"""An invite is one line: `brawl://ADDRESS,ADDRESS/ROOM/CODE`.

The code is the server's fingerprint and the party's secret in base 32, which has no sign that a chat program
would take for markup. Its length is fixed, so it can be found among other words.
"""

import base64
import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import quote, unquote

from game.common.text import ROOM_LIMIT, clean
from game.common.typed import plain
from net import Address, Failure, Reason, parse_address
from net.local_network import is_local

MOST_ADDRESSES = 6
LONGEST_MESSAGE = 10_000  # characters in which an invite is looked for
_FINGERPRINT_BYTES = 32
_DAMAGED = "That invite is cut short or damaged; copy the whole line again."
_START = re.compile(r"brawl://", re.IGNORECASE)
_TAIL = re.compile(r"[a-z2-7]{64}|/[a-z2-7]{20}", re.IGNORECASE)  # no host name has either
_FORM = re.compile(r"brawl://([^/]{1,2000})/([^/]{1,400})/([a-z2-7]{72})", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True)
class Invite:
    addresses: tuple[Address, ...]
    room: str
    fingerprint: str
    secret: bytes = field(repr=False)

    @property
    def line(self) -> str:
        code = base64.b32encode(bytes.fromhex(self.fingerprint) + self.secret).decode().lower()
        addresses = ",".join(map(str, self.addresses[:MOST_ADDRESSES]))
        return f"brawl://{addresses}/{quote(self.room, safe='')}/{code}"

    def likeliest_first(self) -> list[Address]:
        """Those on this machine's own network, then those on the internet, then the rest."""

        def rank(address: Address) -> int:
            with suppress(ValueError):
                return 0 if is_local(address.host) else 1 + ipaddress.ip_address(address.host).is_private
            return 1

        return sorted(self.addresses, key=rank)


def find_invite(text: str) -> Invite | None:
    """None if `text` holds none. Raises Failure for a damaged one, whose sentence never repeats it."""
    # A mail program may have broken the line, and a chat program may have put invisible marks in it.
    text = "".join(sign for sign in plain(text[:LONGEST_MESSAGE]) if sign.isprintable() and sign != " ")
    if not _START.search(text):
        return None
    for form in _FORM.finditer(text):
        with suppress(Failure):
            addresses = tuple(map(parse_address, form[1].split(",")[:MOST_ADDRESSES]))
            code, room = base64.b32decode(form[3], casefold=True), clean(unquote(form[2]), ROOM_LIMIT)
            return Invite(addresses, room, code[:_FINGERPRINT_BYTES].hex(), code[_FINGERPRINT_BYTES:])
    raise Failure(Reason.BAD_ADDRESS, _DAMAGED)


def invite_in(text: str) -> Invite | None:
    """For what may be an address. An invite's tail counts as damaged, and is not looked up as a host."""
    invite = find_invite(text)
    if not invite and _TAIL.search(text[:LONGEST_MESSAGE]):
        raise Failure(Reason.BAD_ADDRESS, _DAMAGED)
    return invite
