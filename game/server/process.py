"""A server as a process: starting, signals and stopping."""

import gc
import os
import signal
import threading

from game.common.folders import user_folder
from game.messages import WIRE
from game.server.config import Config
from game.server.lobby import Lobby
from game.server.loop import Loop, clock
from net import Limits, NetServer
from net.identity import Identity
from net.sockets import allow_many_sockets


def serve(config: Config) -> None:
    """Run until told to stop. Raises Failure or FileError if the server cannot start."""
    allow_many_sockets()
    lobby = Lobby(config, clock)
    identity = Identity.load_or_create(user_folder() / "identity.pem")
    limits = Limits(per_address=config.max_per_address)
    with NetServer(WIRE, lobby, identity, config.host, config.port, limits, clock) as server:
        loop = Loop(server, lobby)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.stop())
        if config.private:
            threading.Thread(target=_stop_with_parent, args=(loop,), daemon=True).start()
        print(f"listening on {server.address}\nfingerprint {identity.fingerprint}", flush=True)
        gc.freeze()  # what is loaded by now stays, so the collector need not look at it again
        loop.run()


def _stop_with_parent(loop: Loop) -> None:
    while os.read(0, 1024):
        pass
    loop.stop()
