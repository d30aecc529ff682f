"""Whom an operator's command means. Each function raises Failure rather than guess."""

from game.server.access.admission import ClientRecord
from game.server.access.bans import Ban, BanTable, network_of, spelled
from net import Failure, Reason

_MOST_NAMED = 20  # in one answer


def label(player: ClientRecord) -> str:
    number = f"number {player.number}{', who has left' if player.has_left else ''}"
    return f"{player.name!r} ({number})" if player.name else number


def check_target(target: str, reason: str, seen: list[ClientRecord], bans: BanTable | None = None) -> None:
    """`kick Bob 2` must not hit Bob while there is a Bob 2, nor a name like 0.0.0.0/0 hit everyone."""
    words, is_address = f"{target} {reason} ".casefold(), bool(network_of(target))
    shortest = len(target) if is_address else len(target) + 1
    for player in reversed(seen):
        if len(player.name) < shortest or not words.startswith(f"{player.name.casefold()} "):
            continue
        if not is_address:
            raise Failure(Reason.REFUSED, f"That could mean {label(player)}; give a number alone.")
        if not (bans and bans.find(*player.addresses, identity=player.identity)):
            advice = "to mean the address, spell it another way, or ban that number first"
            raise Failure(Reason.REFUSED, f"That could mean {label(player)}; {advice}.")


def find_at(address: str, seen: list[ClientRecord]) -> list[ClientRecord]:
    there = BanTable([Ban(address)])
    if found := [player for player in seen if there.find(*player.addresses)]:
        return found
    raise _nobody(address)


def find_player(target: str, seen: list[ClientRecord]) -> ClientRecord:
    """A number is never taken for a name, so a player cannot escape a command by being called 7."""
    if target.isascii() and target.isdecimal():
        found = [player for player in seen if player.number == int(target)]
    else:
        found = [player for player in seen if player.name and player.name.casefold() == target.casefold()]
        found = [player for player in found if player.name == target] or found
    if not found:
        raise _nobody(target)
    here = [player for player in found if not player.has_left]
    latest = (here or found)[-1]
    # Anyone can make a new identity, so visits from one address under one name count as one player's.
    same = all(p.addresses & latest.addresses or p.identity == latest.identity != "" for p in found)
    if len(here) > 1 or not same:
        choices = ", ".join(
            f"{player.number} (left, from {min(player.addresses)})" if player.has_left else str(player.number)
            for player in found[-_MOST_NAMED:]
        )
        raise Failure(Reason.REFUSED, f"Several players are called {target!r}; give a number: {choices}.")
    return latest


def find_bans(target: str, table: BanTable) -> list[Ban]:
    """Those in force on an address, an identity or a name, and every other on the same identities."""
    bans = table.in_force()
    if network := network_of(target):
        address = spelled(network)
        found = [ban for ban in bans if ban.address == address]
    else:
        found = (
            [ban for ban in bans if ban.identity == target.lower() != ""]
            or [ban for ban in bans if ban.name == target != ""]
            or [ban for ban in bans if ban.name.casefold() == target.casefold() != ""]
        )
        if len(players := sorted({ban.identity or ban.address for ban in found})) > 1:
            choices = ", ".join(players[:_MOST_NAMED])
            raise Failure(Reason.REFUSED, f"Several bans have the name {target!r}; give one of {choices}.")
    keys, identities = {ban.key for ban in found}, {ban.identity for ban in found if ban.identity}
    return [ban for ban in bans if ban.key in keys or ban.identity in identities]


def _nobody(target: str) -> Failure:
    return Failure(Reason.REFUSED, f"Nobody here is {target!r}; status lists everyone.")
