"""Finds the servers that run from this user's folder, and gives one a command."""

import time

from game.common.files import parse_toml, read_text
from game.common.folders import user_folder
from game.server.operations.admin.protocol import LOOPBACK, WIRE, Command, Reply, RunFile, cards_folder
from net import Closed, Connected, Failed, Failure, NetManager, Reason

_PATIENCE = 20  # seconds
# What a killed server's port answers, if it answers at all.
_GONE = (Reason.NOT_LISTENING, Reason.OTHER_PROTOCOL, Reason.FINGERPRINT_CHANGED)


def running_servers(wanted: str | None) -> list[RunFile]:
    """Stuck ones too. `wanted` is an address or a port. Raises Failure if there is none."""
    cards = [
        parse_toml(RunFile, read_text(path, 1000), path) for path in sorted(cards_folder().glob("*.toml"))
    ]
    cards = [card for card in cards if wanted in (None, card.address, card.address.rpartition(":")[2])]
    if alive := list(filter(_is_there, cards)):
        return alive
    which = f"No server on {wanted}" if wanted else "No server"
    raise Failure(
        Reason.NOT_LISTENING,
        f"{which} is running from {user_folder()}; run this as the server's user, with its BRAWL_HOME.",
    )


def send(card: RunFile, command: Command) -> str:
    """The server's answer. Raises Failure."""
    reply = _talk(card, command, Reply)
    assert isinstance(reply, Reply)
    return reply.text


def _is_there(card: RunFile) -> bool:
    try:
        _talk(card, None, Connected)
    except Failure as failure:
        return failure.reason not in _GONE
    return True


def _talk(card: RunFile, command: Command | None, awaited: type) -> object:
    net = NetManager(WIRE, udp=False)
    heard: list[object] = []
    for kind in (awaited, Failed, Closed):
        net.add_listener(kind, heard.append)
    net.connect(f"{LOOPBACK}:{card.admin_port}", card.fingerprint)
    if command:
        net.send(command)
    deadline = time.monotonic() + _PATIENCE
    while not heard and time.monotonic() < deadline:
        net.update(wait=0.1)
    net.close()
    failure = heard[0].failure if heard and isinstance(heard[0], Failed | Closed) else None
    if not heard or (failure and failure.reason is Reason.NO_GREETING):
        advice = f"restart it or, if it no longer runs, remove {card.path}"
        raise Failure(Reason.TIMED_OUT, f"The server on {card.address} does not answer; {advice}.")
    if failure:
        raise failure
    return heard[0]
