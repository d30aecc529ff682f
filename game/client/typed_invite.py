"""Telling an invite from an address, where a person may give either."""

import re

from game.client.invite import LONGEST_MESSAGE, Invite, find_invite

_CODE = re.compile(r"[a-z2-7]{64}|/[a-z2-7]{20}", re.IGNORECASE)  # no host name has either


def invite_in(text: str) -> Invite | None:
    """Like `find_invite`, but the tail of one counts as damaged, lest it be looked up or quoted as a host."""
    return find_invite(text) or (find_invite("brawl://") if _CODE.search(text[:LONGEST_MESSAGE]) else None)
