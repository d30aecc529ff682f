"""Takes the operator's commands on loopback. It has a thread of its own, where the bans are saved."""

import contextlib
import logging
import secrets
import threading
import time
from collections.abc import Callable

from game.common.files import FileError
from game.common.text import clean
from game.messages import Notice
from game.server.admin.protocol import LOOPBACK, WIRE, Card, Command, Reply, Verb, admin_secret, cards_folder
from game.server.admin.report import describe
from game.server.ban_file import BanFile
from game.server.bans import Ban, BanTable, network_of, spelled
from game.server.errands import Errands
from game.server.lobby import Lobby
from game.server.loop import Loop
from net import Address, Failure, Handler, Limits, NetServer, Peer, ProtocolError, Reason
from net.identity import Identity
from net.server_core import SWEEP

log = logging.getLogger("brawl")


class Desk(Handler):
    def __init__(
        self, address: Address, identity: Identity, lobby: Lobby, loop: Loop, bans: BanFile, errands: Errands
    ) -> None:
        """Listens at once. Raises Failure or FileError."""
        self._address = address
        self._lobby = lobby
        self._loop = loop
        self._bans = bans
        self._errands = errands
        self._started = time.monotonic()
        self._closing = False
        self._server = NetServer(WIRE, self, identity, LOOPBACK, 0, Limits(keep_time=0))
        self._card = Card(str(address), self._server.address.port, identity.fingerprint)
        try:
            self._secret = admin_secret(create=True).encode()
            self._card.save()
        except OSError as error:
            raise FileError(cards_folder().parent, f"cannot be written ({error.strerror})") from error
        self._thread = threading.Thread(target=self._serve, name="admin", daemon=True)
        self._thread.start()

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._card.path.unlink()
        self._closing = True
        self._thread.join(2 * SWEEP)  # for the answer to the command that ended the server

    def received(self, peer: Peer, command: object) -> None:
        if not isinstance(command, Command):
            raise ProtocolError("only commands are taken")
        if not secrets.compare_digest(command.secret.encode(), self._secret):
            log.warning("an admin command came with a wrong secret")
            raise Failure(Reason.PASSWORD, "The admin secret is wrong; restart the server if it was changed.")
        command.target, command.text = clean(command.target), clean(command.text)
        try:
            answer = self._obey(command)
        except TimeoutError as error:
            raise Failure(Reason.TIMED_OUT, "The server is stuck; see its log, and restart it.") from error
        if command.verb is not Verb.STATUS:
            log.info("admin: %s", answer)
        peer.send(Reply(answer))

    def sweep(self, now: float) -> None:
        self._bans.refresh()

    def _serve(self) -> None:
        with self._server:
            while not self._closing:
                self._server.poll(SWEEP)

    def _obey(self, command: Command) -> str:
        lobby, call = self._lobby, self._errands.call
        match command.verb:
            case Verb.STATUS:
                uptime = time.monotonic() - self._started
                return call(lambda: describe(self._address, uptime, lobby, self._loop, self._bans.table))
            case Verb.KICK:
                return call(lambda: self._kick(command.target, command.text))
            case Verb.BAN:
                return self._ban(command)
            case Verb.UNBAN:
                return self._unban(command.target)
            case Verb.SAY:
                if not command.text:
                    raise Failure(Reason.REFUSED, "That has no visible characters; nothing was said.")
                return f"Said {command.text!r} to {call(lambda: lobby.tell_everyone(Notice(command.text)))}."
            case Verb.DRAIN:
                call(lambda: lobby.drain(self._loop.stop))
                return "Draining: the server takes no new players, and exits when its matches are over."

    def _kick(self, target: str, reason: str) -> str:
        self._require_one_reading(target, reason)
        peers = self._find(target)
        names = ", ".join(self._name(peer) for peer in peers)
        why = f" ({reason})" if reason else ""
        for peer in peers:
            peer.close(Reason.KICKED, f"The server's operator has removed you{why}.")
        return f"Kicked {names}."

    def _ban(self, command: Command) -> str:
        self._errands.call(lambda: self._require_one_reading(command.target, command.text))
        if network := network_of(command.target):
            addresses, who = [spelled(network)], ""
        else:
            addresses, who = self._errands.call(lambda: self._addresses_of(command.target))
        until = command.seconds and int(time.time()) + command.seconds
        bans = [Ban(address, command.text, until) for address in addresses]
        self._decree(*bans)
        why = f": {command.text!r}" if command.text else "."
        return f"Banned {who}{' and '.join(addresses)} {bans[0].term}{why}"

    def _unban(self, target: str) -> str:
        self._bans.refresh()
        network = network_of(target)
        ban = network and self._bans.table.entries.get(network)
        if ban and ban.in_force():
            self._decree(Ban(ban.address, lifted=True))
        wider = self._bans.table.find(target)
        still = f"{target} is banned as part of {wider.address}; unban that." if wider else ""
        if not (ban and ban.in_force()):
            raise Failure(Reason.REFUSED, still or f"{target!r} is not a banned address; status lists them.")
        return f"Unbanned {ban.address}. {still}".strip()

    def _decree(self, *bans: Ban) -> None:
        try:
            self._bans.decree(*bans)
        except FileError as error:
            log.error("a change to the bans is not saved yet: %s", error)
            sentence = f"That is done, but a restart will undo it until this is mended: {error}"
            raise Failure(Reason.STORAGE, sentence) from error
        finally:
            self._errands.call(self._lobby.gate.enforce_bans)

    def _require_one_reading(self, target: str, reason: str) -> None:
        """`kick Bob 2` must not hit Bob while there is a Bob 2, nor a name like 0.0.0.0/0 hit everyone."""
        words, is_address = f"{target} {reason} ".casefold(), bool(network_of(target))
        shortest = len(target) if is_address else len(target) + 1
        advice = "to mean the address, kick that number first" if is_address else "give a number alone"
        for peer in self._lobby.gate.visitors:
            name = peer.data.name if peer.data and not peer.ended else ""
            if len(name) >= shortest and words.startswith(f"{name.casefold()} "):
                sentence = f"That could mean {self._name(peer)}; {advice}."
                raise Failure(Reason.REFUSED, sentence)

    def _addresses_of(self, target: str) -> tuple[list[str], str]:
        (peer,) = self._find(target)
        return sorted({peer.origin, peer.latest_origin}), f"{self._name(peer)} at "

    def _find(self, target: str) -> list[Peer]:
        """A number or an address is never taken for a name, so no choice of name is a hiding place."""
        visitors = {peer: visitor for peer, visitor in self._lobby.gate.visitors.items() if not peer.ended}
        tests: list[Callable[[Peer], object]]
        if network := network_of(target):
            there = BanTable([Ban(target)])
            tests = [lambda peer: there.find(peer.origin) or there.find(peer.latest_origin)]
        elif target.isascii() and target.isdecimal():
            tests = [lambda peer: visitors[peer].number == int(target)]
        else:
            tests = [
                lambda peer: peer.data and peer.data.name == target,
                lambda peer: peer.data and peer.data.name.casefold() == target.casefold(),
            ]
        found = next(filter(None, (list(filter(test, visitors)) for test in tests)), [])
        if not found:
            raise Failure(Reason.REFUSED, f"Nobody here is {target!r}; status lists everyone.")
        if len(found) > 1 and not network:
            numbers = ", ".join(str(visitors[peer].number) for peer in found[:20])
            raise Failure(Reason.REFUSED, f"Several players are called {target!r}; give a number: {numbers}.")
        return found

    def _name(self, peer: Peer) -> str:
        number = self._lobby.gate.visitors[peer].number
        return f"{peer.data.name!r} (number {number})" if peer.data else f"number {number}"
