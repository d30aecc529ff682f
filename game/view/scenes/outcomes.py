"""The screens for a connection that failed or ended: what happened, and a next step."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from game.client.invite import Invite
from game.client.native import DeadEnd
from game.client.player import Player, known_hosts
from game.common.phrases import N_
from game.messages import VERSION, check_password
from game.view import palette
from game.view.app import App
from game.view.scenes.destination import Destination
from game.view.scenes.invite_input import ENTRY_LIMIT, paste_invite, take_invite
from game.view.scenes.menu import Choice, Dialog, Menu, Prompt, button_row, centred_panel
from game.view.text.language import _
from game.view.text.names import wire_name
from game.view.text.sentences import REJOINED, RESUMED, SEATLESS, translate_sentence
from game.view.widgets.page import Label, Page
from net import Failure, FingerprintChanged, Reason
from net.security.trust import SYSTEM

StartOver = Callable[[Destination, Player | None], None]

_NOT_BRAWL = (
    N_("Not a Brawl server"),
    N_("Something else answers at {address}. Check the port, or try it as one of the book's servers."),
)
_GONE = N_("The server is gone"), N_("{address} has closed. Try again later, or join another game.")
_WORDS: Mapping[Reason, tuple[str, str]] = {
    Reason.BAD_ADDRESS: (
        N_("That is not an address"),
        N_("Write an address as HOST or HOST:PORT, such as 192.168.1.20:8888."),
    ),
    Reason.UNKNOWN_HOST: (
        N_("Unknown host"),
        N_("{address} was not found. Check its spelling and your network."),
    ),
    Reason.NOT_LISTENING: (
        N_("Connection refused"),
        N_("No game is running at {address}. Check the address, and that its host has started the game."),
    ),
    Reason.UNREACHABLE: (
        N_("No answer"),
        N_("{address} cannot be reached. Check the address, your network and the host's firewall."),
    ),
    Reason.NO_GREETING: _NOT_BRAWL,
    Reason.OTHER_PROTOCOL: _NOT_BRAWL,
    Reason.OTHER_VERSION: (
        N_("Another version"),
        N_("{address} runs another version of Brawl. Whoever has the older one should update."),
    ),
    Reason.FINGERPRINT_CHANGED: (
        N_("This server has changed"),
        N_(
            "{address} has another fingerprint than last time. Its host may have reinstalled, "
            "or someone may be posing as it. Your name and password were not sent."
        ),
    ),
    Reason.STORAGE: (N_("A file is in the way"), N_("Mend this file or move it away, then try again.")),
    Reason.PROTOCOL: (
        N_("The server made no sense"),
        N_("{address} sent something that Brawl cannot read. Try again, or join another game."),
    ),
    Reason.INTERNAL: (N_("Brawl ran into an error"), N_("The server is not at fault. Try again.")),
    Reason.TIMED_OUT: (
        N_("No answer"),
        N_("{address} has stopped answering. Check your network and try again."),
    ),
    Reason.LOST: (
        N_("Connection lost"),
        N_("The connection to {address} could not be restored. Check your network and try again."),
    ),
    Reason.EXPIRED: (
        N_("Your seat is gone"),
        N_("You were away for too long, or the server restarted. Join again."),
    ),
    Reason.TOO_FAST: (
        N_("Too many tries"),
        N_("The server asks you to slow down. Wait a moment and try again."),
    ),
    Reason.TOO_SLOW: (
        N_("Connection too slow"),
        N_("Your connection could not keep up with the game. Pause any downloads and try again."),
    ),
    Reason.FULL: (
        N_("No free seat"),
        N_("The room or the server is full. Try again later, or watch or join another room."),
    ),
    Reason.PASSWORD: (
        N_("Wrong password"),
        N_("That was not the password. Ask the host, and type it again."),
    ),
    Reason.BANNED: (
        N_("You are banned"),
        N_("{address} does not let you in. Ask its host, or join another game."),
    ),
    Reason.KICKED: (
        N_("You were removed"),
        N_("The host has removed you from the match. You may join again."),
    ),
    Reason.REFUSED: (
        N_("The server said no"),
        N_("{address} turned you away. Try again, or join another game."),
    ),
    Reason.PORT_IN_USE: (
        N_("No free port"),
        N_("The system gave the game no port to listen on. Close other programs, and try again."),
    ),
    Reason.SHUTDOWN: _GONE,
    Reason.CLOSED: _GONE,
}
_NOT_THE_BOOKS = (
    N_("Not one of the book's servers"),
    N_("{address} speaks none of the book's dialects. Check the port. If it is a Brawl server, choose that."),
)
_DEAD_END = (
    N_("No answer"),
    N_("The server sent you on to {address}, which does not answer. Try again, or tell its host."),
)
_OWN_SERVER = (
    N_("Your server stopped"),
    N_("The game could not run its server. Try again."),
)
_OWN_NETWORK_ONLY = N_("This game is open only to its own network; ask its host for an invite.")
_STALE_INVITE = N_(
    "That invite no longer works, because its party is over or has a new one; ask for another."
)
_PRIVATE_ROOM = N_("The room {room} is private; ask its owner for an invite.")
_PARTY_UNREACHABLE = N_(
    "The game of that invite cannot be reached; ask for a new invite, or for one over the internet."
)
# Headings for the sentences that stand alone, since the words for their reason would name the wrong cause.
_HEADINGS = {
    SEATLESS: N_("You waited too long"),
    REJOINED: N_("Playing elsewhere"),
    RESUMED: N_("Playing elsewhere"),
    _STALE_INVITE: N_("The invite has run out"),
    _OWN_NETWORK_ONLY: N_("Invite needed"),
    _PRIVATE_ROOM: N_("Invite needed"),
    "The party is locked; ask its owner to unlock it.": N_("The party is locked"),
    "The owner has removed you from the party.": N_("You were removed"),
    "The owner has banned you from this party.": N_("You are banned"),
    "The players have voted you out of this room; you can come back in ten minutes.": N_("You were removed"),
    _PARTY_UNREACHABLE: N_("The party cannot be reached"),
}
_NEED_AN_INVITE = _STALE_INVITE, _OWN_NETWORK_ONLY, _PRIVATE_ROOM
_PARTY_OVER = N_("The party is over"), N_("The game that it ran on has closed. Ask for a new invite.")
_UPDATE_YOURS = (
    N_("Your game is too old"),
    N_("{address} runs a newer version of Brawl. Update your game, then join again."),
)
_UPDATE_THEIRS = (
    N_("The server is too old"),
    N_("{address} runs an older version of Brawl than yours. Ask its host to update."),
)
# Their sentences add to the words above: a file's name, a ban's term, or which limit was met.
_WITH_DETAIL = (
    Reason.STORAGE,
    Reason.BANNED,
    Reason.KICKED,
    Reason.REFUSED,
    Reason.FULL,
    Reason.TOO_FAST,
    Reason.PROTOCOL,
    Reason.INTERNAL,
    Reason.SHUTDOWN,
    Reason.CLOSED,
)
_NO_USE_RETRYING = (Reason.BAD_ADDRESS, Reason.BANNED)


def advice(reason: Reason) -> str:
    return _(_WORDS[reason][1])


def outcome_screen(
    app: App, failure: Failure, destination: Destination, start_over: StartOver, player: Player | None
) -> Menu:
    """`start_over` replaces the screen with a new try."""
    if failure.reason is Reason.PASSWORD and not destination.own:
        return AskPassword(app, failure, destination, start_over)
    return Outcome(app, failure, destination, start_over, player)


class AskPassword(Prompt):
    def __init__(self, app: App, failure: Failure, destination: Destination, start_over: StartOver) -> None:
        first = (
            N_("Password needed"),
            N_("This game has a password. Ask its host for it, or paste an invite."),
        )
        heading, message = _WORDS[Reason.PASSWORD] if destination.password else first

        def accept(invite: Invite) -> None:
            start_over(destination.by_invite(invite), None)

        def retry(typed: str) -> None:
            if take_invite(app, typed, accept, is_password=True):
                return
            try:
                check_password(typed)
            except Failure:
                app.notices.add(advice(Reason.PASSWORD))
            else:
                start_over(replace(destination, password=typed), None)

        super().__init__(app, _(heading), _(message), _("Password"), ENTRY_LIMIT, retry, secret=True)
        self.failure = failure


class Outcome(Dialog):
    def __init__(
        self,
        app: App,
        failure: Failure,
        destination: Destination,
        start_over: StartOver,
        player: Player | None,
    ) -> None:
        self._destination = destination
        self._start_over = start_over
        reason = failure.reason
        heading, message = _WORDS[reason]
        detail = str(failure) if reason in _WITH_DETAIL else ""
        if destination.own and reason not in (Reason.PORT_IN_USE, Reason.STORAGE, Reason.INTERNAL):
            (heading, message), detail = _OWN_SERVER, str(failure)
        elif reason is Reason.OTHER_VERSION and (theirs := re.search(r"speaks version (\d+)", str(failure))):
            heading, message = _UPDATE_YOURS if int(theirs[1]) > VERSION else _UPDATE_THEIRS
        elif destination.wire == "book" and reason is Reason.OTHER_PROTOCOL:
            heading, message = _NOT_THE_BOOKS
        elif isinstance(failure, DeadEnd):
            heading, message = _DEAD_END
        elif reason is Reason.SHUTDOWN and player and player.party:
            (heading, message), detail = _PARTY_OVER, ""
        address = player.connection.address if player else destination.address
        message = _(message).format(address=address)
        template = re.sub(r"^The room .+ is private;", "The room {room} is private;", str(failure))
        if template in _HEADINGS:
            heading, message, detail = _HEADINGS[template], translate_sentence(str(failure)), ""
        back = Choice(_("Back"), app.pop)
        paste = Choice(_("Paste invite"), partial(paste_invite, app, self._accept), "primary")
        if isinstance(failure, FingerprintChanged):
            review = Choice(_("Review"), lambda: app.push(Review(app, failure, self._retry)))
            choices, detail = [back, review], failure.objection
        elif template in _NEED_AN_INVITE or heading == _PARTY_OVER[0]:
            choices = [paste, back]
        elif template == _PARTY_UNREACHABLE:
            choices = [*self._next_steps(reason, player), paste._replace(style="plain"), back]
        else:
            choices = [*self._next_steps(reason, player), back]
        super().__init__(app, _(heading), message, choices, translate_sentence(detail))
        self.failure = failure

    def _next_steps(self, reason: Reason, player: Player | None) -> list[Choice]:
        destination = self._destination
        steps = [] if reason in _NO_USE_RETRYING else [Choice(_("Try again"), self._retry, "primary")]
        if destination.own:
            return steps
        if destination.invite:  # it leads to one room on one server
            if reason is Reason.FULL and not destination.watch:
                steps.append(Choice(_("Watch"), partial(self._retry, replace(destination, watch=True))))
        elif reason is Reason.FULL:
            steps.append(Choice(_("Rooms"), partial(self._retry, replace(destination, room=None))))
        elif reason in (Reason.NO_GREETING, Reason.OTHER_PROTOCOL):
            wire = "brawl" if destination.wire == "book" else "book"
            other = replace(destination, wire=wire, room="")
            steps.append(Choice(wire_name(wire), partial(self._retry, other)))
        elif player and (address := player.alternative):
            elsewhere = replace(destination, address=address)
            steps.append(
                Choice(_("Another server"), lambda: self._start_over(elsewhere, player.open_alternative()))
            )
        return steps

    def _accept(self, invite: Invite) -> None:
        self._retry(self._destination.by_invite(invite))

    def _retry(self, destination: Destination | None = None) -> None:
        self._start_over(destination or self._destination, None)


@dataclass(eq=False)
class Review(Menu):
    """Both fingerprints, and the only way to accept the new one."""

    change: FingerprintChanged
    retry: Callable[[], None]

    def build(self, page: Page) -> None:
        inside = x, y, width, _height = centred_panel(page, 720, 390, _("Compare the fingerprints"))
        words = _("Ask the host of {address} for its fingerprint. Trust the new one only if it is the same.")
        Label(page, (x, y - 4, width, 56), words.format(address=self.change.server), 16)
        prints = {_("Remembered"): self.change.remembered, _("Offered now"): self.change.offered}
        for index, (caption, digest) in enumerate(prints.items()):
            top = y + 60 + index * 88
            page.well((x, top, width, 76))
            Label(page, (x + 14, top + 6, width - 28, 26), caption, 14, palette.MUTED)
            shown = _("A certificate that this system trusts") if digest == SYSTEM else grouped(digest)
            ink = palette.GOLD if index else palette.PAPER
            Label(page, (x + 14, top + 34, width - 28, 30), shown, 16, ink)
        trust = Choice(_("Trust the new one"), self._trust, "danger")
        button_row(page, inside, [Choice(_("Back"), self.back), trust])

    def _trust(self) -> None:
        try:
            known_hosts().remember(self.change.server, self.change.offered)
        except Failure as failure:
            self.app.notices.add(translate_sentence(str(failure)))
        else:
            self.app.pop()
            self.retry()


def grouped(fingerprint: str) -> str:
    """In eights, for reading aloud."""
    return " ".join(fingerprint[start : start + 8] for start in range(0, len(fingerprint), 8))
