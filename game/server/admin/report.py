"""What `brawl admin status` prints. Players' text is quoted, and stands last on its line."""

import datetime

from game.server.bans import Ban, BanTable
from game.server.lobby import Lobby
from game.server.loop import Loop
from game.server.room import Seat
from net import Address


def describe(address: Address, uptime: float, lobby: Lobby, loop: Loop, bans: BanTable) -> str:
    players = sum(room.players for room in lobby.rooms.values())
    lines = [
        f"{lobby.name!r} on {address}, up {datetime.timedelta(seconds=int(uptime))}"
        + (", with a password" if lobby.config.password else ", with no password")
        + (", draining" if lobby.draining else ""),
        f"clients {len(lobby.gate.visitors)}, players {players}, rooms {len(lobby.rooms)}, "
        f"slowest recent tick {loop.work_at(1) * 1000:.1f} ms",
    ]
    if directory := lobby.directory:
        state = "up" if directory.is_up else "away"
        lines.append(f"directory {state}, rooms on other servers {len(directory.rooms)}")
    for room in lobby.rooms.values():
        info = room.info
        lines += ["", f"room {info.name!r}: {info.mode!r} in {info.arena!r}, {info.players} of {info.size}"]
        lines += [_seat(lobby.gate.visitors[seat.peer].number, seat) for seat in room.seats]
    if in_force := bans.in_force():
        lines += ["", "bans", *map(_ban, in_force)]
    return "\n".join(lines)


def _ban(ban: Ban) -> str:
    identity = f"identity {ban.identity} " if ban.identity else ""
    name = f"of {ban.name!r}: " if ban.name else ""
    return f"  {ban.address:<22} {ban.term:<26} {identity}{name}{ban.reason!r}"


def _seat(number: int, seat: Seat) -> str:
    peer = seat.peer
    link = "away" if seat.away else f"{'udp' if peer.on_udp else 'tcp'} {peer.clock.rtt * 1000:4.0f} ms"
    role = "plays" if seat.fighter else "watches"
    return f"{number:>6}  {peer.latest_origin:<22} {link:<11}  {role:<7}  {seat.name!r}"
