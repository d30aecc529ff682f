"""Finds the servers that run from this user's folder, and gives one a command."""

import time

from game.common.files import parse_toml, read_text
from game.common.folders import user_folder
from game.server.operations.admin.protocol import LOOPBACK, WIRE, Command, Reply, RunFile, run_folder
from net import Connected, Failure, NetManager, Reason

_TIMEOUT = 20  # seconds
# What a killed server's port answers, if it answers at all.
_GONE = (Reason.NOT_LISTENING, Reason.OTHER_PROTOCOL, Reason.FINGERPRINT_CHANGED)


def running_servers(wanted: str | None) -> list[RunFile]:
    """Includes stuck servers. `wanted` is an address or a port. Raises Failure if there is none."""
    found = [parse_toml(RunFile, read_text(path, 1000), path) for path in sorted(run_folder().glob("*.toml"))]
    servers = [server for server in found if wanted in (None, server.address, server.address.split(":")[-1])]
    if alive := list(filter(_is_there, servers)):
        return alive
    which = f"No server on {wanted}" if wanted else "No server"
    advice = "run this as the server's user, with its BRAWL_HOME"
    raise Failure(Reason.NOT_LISTENING, f"{which} is running from {user_folder()}; {advice}.")


def _is_there(server: RunFile) -> bool:
    try:
        send(server, None)
    except Failure as failure:
        return failure.reason not in _GONE
    return True


def send(server: RunFile, command: Command | None) -> str:
    """Returns the answer. Without a command, this only connects. Raises Failure."""
    net = NetManager(WIRE, udp=False)
    heard: list[object] = []
    net.add_listener(Reply if command else Connected, heard.append)
    net.connect(f"{LOOPBACK}:{server.admin_port}", server.fingerprint)
    if command:
        net.send(command)
    deadline = time.monotonic() + _TIMEOUT
    while not (heard or net.failure) and time.monotonic() < deadline:
        net.update(wait=0.1)
    net.close()
    if heard:
        return heard[0].text if isinstance(heard[0], Reply) else ""
    if net.failure and net.failure.reason is Reason.LOST:
        advice = "see its log, and check with `brawl admin status` whether it runs and has obeyed"
        raise Failure(Reason.LOST, f"The connection to the server on {server.address} was lost; {advice}.")
    if net.failure and net.failure.reason is not Reason.NO_GREETING:
        raise net.failure
    advice = f"restart it or, if it no longer runs, remove {server.path}"
    raise Failure(Reason.TIMED_OUT, f"The server on {server.address} does not answer; {advice}.")
