"""What `brawl admin status` prints. Players' text is quoted, and stands last on its line."""

import datetime

from game.server.access.bans import Ban, BanTable
from game.server.loop import Loop
from game.server.rooms.seat import Seat


def describe(loop: Loop, uptime: float, bans: BanTable) -> str:
    game = loop.game
    players = sum(room.players for room in game.rooms.values())
    lines = [
        f"{game.name!r} on {loop.server.address}, up {datetime.timedelta(seconds=int(uptime))}"
        + (", with a password" if game.config.password else ", with no password")
        + (", draining" if game.registry.draining else ""),
        f"clients {len(game.admission.clients)}, players {players}, rooms {len(game.rooms)}, "
        f"slowest recent tick {loop.work_at(1) * 1000:.1f} ms",
    ]
    if directory := game.registry.directory:
        state = "up" if directory.is_up else "away"
        lines.append(f"directory {state}, rooms on other servers {len(directory.rooms)}")
    for room in game.rooms.values():
        info = room.info
        lines += ["", f"room {info.name!r}: {info.mode!r} in {info.arena!r}, {info.players} of {info.size}"]
        lines += [_seat(game.admission.clients[seat.peer].number, seat) for seat in room.seats]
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
