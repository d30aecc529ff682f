"""A server as a process: starting, signals and stopping."""

import ctypes
import gc
import importlib.util
import logging
import os
import signal
import sys
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING

from game.common.folders import user_folder
from game.common.signals import termination_signals
from game.messages import WIRE
from game.server import log
from game.server.game_server import GameServer
from game.server.loop import Loop, clock
from game.server.operations.config import Config
from game.server.operations.log import LogWriter
from game.server.operations.secret_files import make_owner_only, require_owner_only
from net import Address, Failure, NetServer, Reason
from net.identity import Identity
from net.shells.sockets import allow_many_sockets

if TYPE_CHECKING:
    from game.server.access.ban_file import BanFile


def serve(config: Config) -> None:
    """Run until told to stop. Raises Failure or FileError if the server cannot start."""
    allow_many_sockets()
    if sys.platform == "win32":  # where a wait on sockets would otherwise end up to 16 ms late
        ctypes.windll.winmm.timeBeginPeriod(1)
    with ExitStack() as stack:
        writer = stack.enter_context(closing(LogWriter()))
        logging.basicConfig(level=logging.WARNING if config.private else logging.INFO, handlers=[writer])
        bans = None if config.private else _open_bans()
        game = GameServer(config, clock, bans)
        identity = _identity(config)
        server = NetServer(WIRE, game, identity, config.host, config.port, config.limits, clock)
        stack.enter_context(server)
        loop = Loop(server, game)
        for number in (signal.SIGINT, *termination_signals()):
            signal.signal(number, lambda *_: loop.stop())
        lines = [f"listening on {server.address}", f"fingerprint {identity.fingerprint}"]
        if bans:
            lines += _start_services(stack, loop, identity, bans)
        else:
            threading.Thread(target=_stop_with_parent, args=(loop,), daemon=True).start()
        print("\n".join(lines), flush=True)
        log.info("started on %s, with %s password", server.address, "a" if config.password else "no")
        gc.freeze()  # what is loaded by now stays, so the collector need not look at it again
        gc.set_threshold(20_000, 1, 1)  # fewer small collections, and full ones about as often as usual
        loop.run()
        log.info("stopping")
        if game.registry.directory:
            game.registry.directory.close()  # first, so that players who move on are not sent back here
            game.registry.directory = None
        server.close()


def _open_bans() -> "BanFile":
    from game.server.access.ban_file import BanFile  # slow to import, and a window's own server has no bans

    return BanFile(user_folder() / "bans.toml")


def _identity(config: Config) -> Identity:
    if config.certificate:
        key = Path(config.key or config.certificate)
        identity = Identity(Path(config.certificate), key)
        require_owner_only(key)
    else:
        key = user_folder() / "identity.pem"
        identity = Identity.load_or_create(key)
        make_owner_only(key)
    return identity


def _start_services(stack: ExitStack, loop: Loop, identity: Identity, bans: "BanFile") -> list[str]:
    """Returns what to announce. The imports are here so that only a server that needs them waits for them."""
    from game.server.operations.admin.server import AdminServer
    from game.server.operations.maintenance import maintain

    threading.Thread(target=maintain, args=(identity,), name="maintenance", daemon=True).start()
    config, lines = loop.game.config, []
    if config.metrics_port is not None:
        _require_extra("metrics", "prometheus_client")
        from game.server.operations.metrics import Metrics

        metrics = stack.enter_context(Metrics(Address(config.metrics_host, config.metrics_port), loop))
        stack.callback(metrics.shutdown)
        lines.append(f"metrics on {metrics.address}")
    stack.callback(AdminServer(loop, identity, bans).close)
    if config.directory:
        _require_extra("directory", "redis")
        from game.server.operations.directory import Directory

        loop.game.registry.directory = Directory(loop, identity, bans)
        loop.game.sweep(clock())  # so that its entry is written before any player asks
    return lines


def _require_extra(extra: str, module: str) -> None:
    if not importlib.util.find_spec(module):
        sentence = f"The package {module} is missing; install Brawl with its [{extra}] extra."
        raise Failure(Reason.REFUSED, sentence)


def _stop_with_parent(loop: Loop) -> None:
    while os.read(0, 1024):
        pass
    loop.stop()
