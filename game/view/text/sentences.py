"""What servers and `net` say, in the player's language.

They speak English, as logs and programs want it. Each sentence is recognised here by its template, and its
details are carried over into the translation. Anything else, such as an operator's words, stays as it came.
A test lists the sentences in their source that have no template.
"""

import functools
import re
import string
from collections.abc import Iterable

from game.common.phrases import N_
from game.view.text.language import _

# What a field may hold, where that is not any text. It keeps an operator's prose from fitting a template.
_FIELDS = {"count": r"[\d.,]+", "time": r"[\d :-]+", "address": r"\S+"}

SEATLESS = N_("You joined no room for a long time; connect again.")
REJOINED = N_("You have joined again from another window, which has your seat now.")
RESUMED = N_("Your session was resumed from another connection; join again for a new one.")
SENTENCES = (
    SEATLESS,
    REJOINED,
    RESUMED,
    # Refusals and goodbyes.
    N_("The server is full; try again later."),
    N_("The server takes {count} connections from one address; close one first."),
    N_("The room {room} is full; join another, or watch."),
    N_("The room {room} takes no more watchers; try another."),
    N_("The server cannot open another room; join one that is open."),
    N_("Your address is opening rooms too fast; wait a moment."),
    N_("That room is on {address}; connect there."),
    N_("This server needs a password; ask its host for it."),
    N_("The password is wrong; ask the server's host for it."),
    N_("Too many wrong passwords came from your address; wait {count} seconds."),
    N_("Your name has no visible characters; choose another."),
    N_("This server has no character called {name}; it has {names}."),
    N_("You are banned from this server for good."),
    N_("You are banned from this server for good ({reason})."),
    N_("You are banned from this server until {time} UTC."),
    N_("You are banned from this server until {time} UTC ({reason})."),
    N_("The server's operator has removed you."),
    N_("The server's operator has removed you ({reason})."),
    N_("You kept chatting too fast; slow down and join again."),
    N_("You sent messages faster than the server allows; slow down and join again."),
    N_("Your connection could not keep up with the server; join again."),
    N_("The server no longer keeps your place; join again."),
    N_("The server speaks version {count}; use the same."),
    N_("The server refused a message ({cause}); use the same version as it does."),
    N_("The server ran into an error; join again."),
    N_("The room ran into an error; join again."),
    N_("The server is closing; join another, or come back later."),
    N_("The server has closed; join another, or come back later."),
    N_("The server has shut down."),
    N_("This game is open only to its own network; ask its host for an invite."),
    N_("The host has not opened the party yet; try again."),
    N_("That invite no longer works, because its party is over or has a new one; ask for another."),
    N_("There is a room called {room} already; choose another name."),
    N_("The room {room} is private; ask its owner for an invite."),
    N_("The party is locked; ask its owner to unlock it."),
    N_("The owner has removed you from the party."),
    N_("The owner has banned you from this party."),
    N_("The players have voted you out of this room; you can come back in ten minutes."),
    # Notices.
    N_("Only the party's owner may do that."),
    N_("Choose another member of the party."),
    N_("The host cannot be removed, since the game runs on their computer."),
    N_("The owner has removed {name}."),
    N_("{name} now owns the party."),
    N_("A match is under way; end it first."),
    N_("Everyone is watching; take a seat, or add bots."),
    N_("Everyone is on one team; change sides, or add bots."),
    N_("There is no free seat yet, so you are still watching."),
    N_("The settings stay as they were ({cause})."),
    N_("The match was ended, because it took more of the server than one party may."),
    N_("Each address has one vote to kick a minute, after a minute in the room."),
    N_("{voter} votes to kick {name} ({count} of {needed}). Agree with /kick."),
    N_("{name} has been voted out."),
    N_("/kick NAME votes to remove a player. Start a line with // to say it with one slash."),
    N_("The owner can /kick NAME and /ban NAME. Start a line with // to say it with one slash."),
    N_("There is no command /{command} here, so nothing was sent; try /help."),
    N_("Give the name of one other person in this room."),
    N_("You are chatting too fast; that line was not sent."),
    N_("The server closes in {count} seconds."),
    N_("The server closes after this match."),
    N_("You are idle. Move, or a newcomer may get your seat when the room is full."),
    N_("You were idle, so a newcomer has your seat. Join again to play; your score is kept."),
    N_("You have been moved to the other team, to even the sides."),
    # What the client finds out by itself.
    N_("{typed} is not an address; write HOST or HOST:PORT, with a port from 1 to 65535."),
    N_("That invite is cut short or damaged; copy the whole line again."),
    N_("The game of that invite cannot be reached; ask for a new invite, or for one over the internet."),
    N_("No host called {address} was found; check the spelling and your network."),
    N_("Nothing is listening at {address}; check the address, and that the server is running."),
    N_("{address} cannot be reached; check the address, your network and the server's firewall."),
    N_("{address} sent no {game} greeting; check the address and the protocol."),
    N_("{address} is no {game} server; check the port."),
    N_("If it is one of the book's servers, join with --wire book."),
    N_("{address} speaks version {count} of the protocol, not {ours}; update this program."),
    N_("{address} speaks version {count} of the protocol, not {ours}; update the server."),
    N_("{address} broke the protocol ({cause}); check that it runs the same version."),
    N_("{address} has stopped answering; check your network and try again."),
    N_("The connection to {address} was lost; try joining again."),
    N_("{address} is gone; try again later or join another server."),
    N_("{address} closed the connection."),
    N_("{first} sent you on to {address}, which does not answer; try again, or tell its host."),
    N_("The server sent a match that cannot be played ({cause}); try another server."),
    N_("The server sent you on to another, but not to your room; try another server."),
    N_("The server gave you a second seat; try another server."),
    N_("Messages came faster than they were handled; call update() more often."),
    N_("This system does not trust its certificate ({objection})."),
    N_("Line {count} of {path} is damaged or too new; mend or remove that line."),
    N_("An error in this program ended the connection to {address} ({cause}); report it."),
    N_("A plain wire has no certificate to check; connect without a fingerprint."),
    N_("{path} cannot be written ({cause}); mend that and try again."),
    N_("{path} is not UTF-8 text; save it as UTF-8."),
    N_("{path} cannot be read ({cause}); mend it or move it away."),
    # Why the player's own server cannot start.
    N_("The key in {path} has a passphrase; give a copy without one."),
    N_("{path} holds no {part} in PEM form; restore it, or give the file that does."),
    N_("{path} and its key cannot be loaded ({cause}); restore or replace them."),
    N_("{path} cannot be read ({cause}); check its path and its owner."),
    N_("{path} cannot be written ({cause}); choose another folder."),
    N_("Port {count} is in use; stop the program that has it, or choose another port."),
    N_(
        "Port {count} is reserved by the system or another program; choose one a few hundred away, "
        "since ports are reserved in blocks."
    ),
    N_("You may not listen on port {count}; choose one above 1023."),
    N_("Cannot listen on {address}; give one of this machine's addresses, and a port up to 65535."),
)
# OpenSSL's words for an `objection`. Windows and macOS give their own, in the system's language.
_OBJECTIONS = (
    N_("no reason given"),
    N_("certificate has expired"),
    N_("certificate is not yet valid"),
    N_("certificate revoked"),
    N_("certificate signature failure"),
    N_("unable to get local issuer certificate"),
    N_("unable to verify the first certificate"),
    N_("self-signed certificate"),
    N_("self-signed certificate in certificate chain"),
    N_("Hostname mismatch, certificate is not valid for {name}."),
    N_("IP address mismatch, certificate is not valid for {name}."),
)


def translate_sentence(sentence: str, templates: Iterable[str] = SENTENCES) -> str:
    for template in templates:
        if found := _pattern(template).fullmatch(sentence):
            details = found.groupdict()
            if "objection" in details:
                details["objection"] = translate_sentence(details["objection"], _OBJECTIONS)
            return _(template).format_map(details)
    return sentence


@functools.cache
def _pattern(template: str) -> re.Pattern[str]:
    return re.compile(
        "".join(
            re.escape(words) + (f"(?P<{field}>{_FIELDS.get(field, '.+?')})" if field else "")
            for words, field, *_format in string.Formatter().parse(template)
        )
    )
