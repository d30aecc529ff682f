"""Takes the operator's commands on loopback. It has a thread of its own, where the bans are saved."""

import contextlib
import math
import secrets
import threading
import time

from msgspec.structs import replace

from game.common.files import FileError
from game.common.folders import user_folder
from game.common.text import clean
from game.messages import Notice
from game.server import log
from game.server.access.ban_file import BanFile
from game.server.access.bans import Ban, network_of, spelled
from game.server.loop import Loop
from game.server.operations.admin.protocol import LOOPBACK, WIRE, Command, Reply, RunFile, Verb, admin_secret
from game.server.operations.admin.report import describe
from game.server.operations.admin.targets import check_target, find_at, find_bans, find_player, label
from net import Failure, Handler, Limits, NetServer, Peer, ProtocolError, Reason
from net.identity import Identity
from net.protocol.server import SWEEP

_REFRESH_INTERVAL = 0.9  # seconds between looks at the file of bans


class AdminServer(Handler):
    def __init__(self, loop: Loop, identity: Identity, bans: BanFile) -> None:
        """Listens at once. Raises Failure or FileError."""
        self._loop = loop
        self._bans = bans
        self._started = time.monotonic()
        self._closing = False
        self._refresh_due = -math.inf
        # It keeps the certificate that it starts with, so that the run file's fingerprint stays right.
        identity = Identity(identity.certificate, identity.key, renews=False)
        self._server = NetServer(WIRE, self, identity, LOOPBACK, 0, Limits(keep_time=0))
        self._run_file = RunFile(str(loop.server.address), self._server.address.port, identity.fingerprint)
        try:
            admin_secret(create=True)
            self._run_file.save()
        except OSError as error:
            raise FileError(user_folder(), f"cannot be written ({error.strerror})") from error
        self._thread = threading.Thread(target=self._serve, name="admin", daemon=True)
        self._thread.start()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._run_file.path.unlink()
        self._closing = True
        self._thread.join(2 * SWEEP)  # for the answer to the command that ended the server

    def received(self, peer: Peer, command: object) -> None:
        if not isinstance(command, Command):
            raise ProtocolError("only commands are taken")
        try:
            secret = admin_secret()  # read each time, so that one that was replaced stops working at once
        except FileError as error:
            log.warning("an admin command was refused: %s", error)
            raise Failure(Reason.STORAGE, "The server cannot read its admin secret; see its log.") from error
        if not secrets.compare_digest(command.secret.encode(), secret.encode()):
            log.warning("an admin command came with a wrong secret")
            sentence = "The admin secret is wrong; run this with the server's own folder."
            raise Failure(Reason.PASSWORD, sentence)
        command.target, command.text = clean(command.target), clean(command.text)
        try:
            answer = self._execute(command)
        except TimeoutError as error:
            raise Failure(Reason.TIMED_OUT, "The server is stuck; see its log, and restart it.") from error
        if command.verb is not Verb.STATUS:
            log.info("admin: %s", answer)
        peer.send(Reply(answer))

    def sweep(self, now: float) -> None:
        if now >= self._refresh_due:
            self._refresh_due = now + _REFRESH_INTERVAL
            self._bans.refresh()

    def _serve(self) -> None:
        with self._server:
            while not self._closing:
                self._server.poll(SWEEP)

    def _execute(self, command: Command) -> str:
        game, call = self._loop.game, self._loop.main_thread.call
        match command.verb:
            case Verb.STATUS:
                return call(lambda: describe(self._loop, time.monotonic() - self._started, self._bans.table))
            case Verb.KICK:
                return call(lambda: self._kick(command.target, command.text))
            case Verb.BAN:
                return self._ban(command)
            case Verb.UNBAN:
                return self._unban(command.target)
            case Verb.SAY:
                if not command.text:
                    raise Failure(Reason.REFUSED, "That has no visible characters; nothing was said.")
                return f"Said {command.text!r} to {call(lambda: game.broadcast(Notice(command.text)))}."
            case Verb.DRAIN:
                call(lambda: game.drain(self._loop.stop))
                return "Draining: the server takes no new players, and exits when its matches are over."

    def _kick(self, target: str, reason: str) -> str:
        admission = self._loop.game.admission
        here = [record for record in admission.records() if not record.has_left]
        check_target(target, reason, here)
        found = find_at(target, here) if network_of(target) else [find_player(target, here)]
        numbers, why = {record.number for record in found}, f" ({reason})" if reason else ""
        for peer, client in admission.clients.items():
            if client.number in numbers:
                peer.close(Reason.KICKED, f"The server's operator has removed you{why}.")
        return f"Kicked {', '.join(map(label, found))}."

    def _ban(self, command: Command) -> str:
        self._bans.refresh()
        table, target = self._bans.table, command.target
        seen = self._loop.main_thread.call(self._loop.game.admission.records)
        check_target(target, command.text, seen, table)
        if network := network_of(target):
            bans, who = [Ban(spelled(network))], ""
            earlier = find_bans(target, table)
        else:
            player = find_player(target, seen)
            bans = [Ban(at, identity=player.identity, name=player.name) for at in sorted(player.addresses)]
            who = f"{label(player)} at "
            earlier = [ban for ban in table.in_force() if ban.identity and ban.identity == player.identity]
        until = command.seconds and int(time.time()) + command.seconds
        # A second ban sets a new term, even a shorter one.
        latest = {ban.key: replace(ban, reason=command.text, until=until) for ban in [*earlier, *bans]}
        self._save(*latest.values())
        why = f": {command.text!r}" if command.text else "."
        return f"Banned {who}{' and '.join(ban.address for ban in bans)} {Ban(until=until).term}{why}"

    def _unban(self, target: str) -> str:
        self._bans.refresh()
        if bans := find_bans(target, self._bans.table):
            self._save(*(replace(ban, lifted=True) for ban in bans))
        still = ""
        for address in [ban.address for ban in bans] or [target]:
            if other := self._bans.table.find(address):
                still = f"{address} is banned as part of {other.address}; unban that."
        if not bans:
            nobody = f"{target!r} is not a banned address, name or identity; status lists them."
            raise Failure(Reason.REFUSED, still or nobody)
        lifted = (ban.address or ban.identity for ban in bans)
        return f"Unbanned {' and '.join(dict.fromkeys(lifted))}. {still}".strip()

    def _save(self, *bans: Ban) -> None:
        try:
            self._bans.add(*bans)
        except FileError as error:
            log.error("a change to the bans is not saved yet: %s", error)
            sentence = f"That is done, but a restart will undo it until this is mended: {error}"
            raise Failure(Reason.STORAGE, sentence) from error
        finally:
            self._loop.main_thread.call(self._loop.game.admission.enforce_bans)
