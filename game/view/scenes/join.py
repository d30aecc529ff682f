"""The Join screen: an invite, servers nearby, recent ones, and a typed address."""

from dataclasses import dataclass, field, replace
from functools import partial

import pygame

from game.client.discovery import Discovery, Found, search_targets
from game.client.invite import Invite
from game.messages import VERSION
from game.view import palette
from game.view.app import App
from game.view.input import clipboard
from game.view.input.keyboard import is_key
from game.view.scenes.client import ClientScene
from game.view.scenes.destination import Destination
from game.view.scenes.help import when_briefed
from game.view.scenes.invite_input import ENTRY_LIMIT, paste_invite, take_invite
from game.view.scenes.menu import Choice, Menu, button_row, captioned, centred_panel
from game.view.scenes.outcomes import advice
from game.view.scenes.preferences import with_name
from game.view.text.language import _
from game.view.text.names import wire_name
from game.view.widgets.controls import Button, Chooser
from game.view.widgets.entry import Entry
from game.view.widgets.listing import Listing
from game.view.widgets.page import Label, Page
from net import Failure, parse_address

Server = tuple[str, str]  # address and wire


def join(app: App, destination: Destination) -> None:
    """Asks for a name first, if this is the first time that one is needed."""
    if destination.name or destination.wire == "book":
        app.push(ClientScene(app, destination))
    else:
        with_name(app, lambda: app.push(ClientScene(app, destination)))


@dataclass(eq=False)
class Join(Menu):
    private: bool = False  # whether the server is for a private room, which then opens at once
    asked: Destination = field(default_factory=Destination)  # holds what a command said of the player
    _typed, _wire = "", "brawl"
    _discovery: Discovery | None = field(default=None, init=False)  # only while this screen is on top
    _listed: tuple[Found, ...] = field(default=(), init=False)

    def show(self) -> None:
        self._listed = ()
        try:
            self._discovery = Discovery(search_targets())
        except Failure as failure:
            self.app.notices.add(f"BRAWL_DISCOVERY: {advice(failure.reason)}")
        super().show()

    def hide(self) -> None:
        if self._discovery:
            self._discovery.close()
        self._discovery = None
        super().hide()

    def build(self, page: Page) -> None:
        heading = _("Choose a public server for your room") if self.private else _("Join a game")
        inside = x, y, width, _height = centred_panel(page, 800, 490, heading)
        columns = {_("Server"): 0.36, _("Address"): 0.27, _("Players"): 0.1, _("Ping"): 0.1, _("Note"): 0.17}
        empty = _("Looking for games on your network. Ask a friend to choose Host, or type an address below.")
        hint = _("Paste an invite, or type an address such as 192.168.1.20:8888")
        if self.private:
            empty = _("Type the address of a server that you and your friends can all reach.")
            hint = _("Type or paste one, such as 192.168.1.20:8888")
        self._list = Listing[Server](page, (x, y, width, 226), _("Servers"), columns, self._connect, empty)
        address = captioned(page, (x, y + 240, width - 160, 40), _("Address"), 0.18)
        keep = partial(setattr, self, "_typed")
        self._entry = Entry(*address, self._typed, ENTRY_LIMIT, keep, self._connect_typed, hint=hint)
        Button(page, (x + width - 148, y + 240, 148, 40), _("Connect"), self._connect_typed)
        wires = {wire: wire_name(wire) for wire in ("brawl", "book")}
        kind = captioned(page, (x, y + 292, 370, 36), _("Protocol"), 0.288)
        Chooser(*kind, wires, self._wire, self._choose_wire)
        self._note = Label(page, (x + 384, y + 288, width - 384, 44), "", 14, palette.MUTED)
        self._choose_wire(self._wire)
        choices = [Choice(_("Paste invite"), partial(paste_invite, self.app, self._accept), "primary")]
        choices = [] if self.private else choices
        choices += (
            Choice(_("Join"), self._join, "plain" if choices else "primary"),
            Choice(_("Back"), self.back),
        )
        button_row(page, inside, choices)
        self._fill()

    def handle(self, event: pygame.Event) -> None:
        if is_key(event, pygame.K_v) and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            self.page.focus(self._entry)  # a paste can only be meant for the address
            if take_invite(self.app, clipboard.paste(), self._show_invite):
                return
        super().handle(event)

    def update(self, dt: float) -> None:
        super().update(dt)
        if self._discovery and (found := self._discovery.servers) is not self._listed:
            self._listed = found
            self._fill()

    def _fill(self) -> None:
        rows: dict[Server, tuple[str, ...]] = {}
        for server in self._listed:
            status, address = server.status, str(server.address)
            note = _("Password") if status.locked else ""
            if status.version != VERSION:
                note = _("Newer version") if status.version > VERSION else _("Older version")
            ping = _("{count} ms").format(count=max(1, round(server.ping * 1000)))
            rows[address, "brawl"] = status.name, address, str(status.players), ping, note
        for address, wire in self.app.settings.recent:
            rows.setdefault((address, wire), (wire_name(wire), address, "", "", _("Recent")))
        self._list.set_rows(rows)

    def _choose_wire(self, wire: str) -> None:
        self._wire = wire
        limits = _("For the book's C# servers. No chat, names, rooms, encryption or resuming.")
        self._note.set(limits if wire == "book" else "")

    def _join(self) -> None:
        """A typed address takes priority over a row that was selected only by default."""
        if self._list.selected and (self._list.picked or not self._typed.strip()):
            self._connect(self._list.selected)
        else:
            self._connect_typed()

    def _show_invite(self, invite: Invite) -> None:
        """Without the words round it, which may be more than the entry holds."""
        self._typed = invite.line
        self.rebuild()

    def _accept(self, invite: Invite) -> None:
        when_briefed(self.app, partial(join, self.app, self.asked.by_invite(invite)))

    def _connect_typed(self) -> None:
        if take_invite(self.app, self._typed, self._accept):
            return
        try:
            self._connect((str(parse_address(self._typed)), self._wire))
        except Failure as failure:
            self.app.notices.add(advice(failure.reason))

    def _connect(self, server: Server) -> None:
        address, wire = server
        if wire == "book":
            join(self.app, replace(self.asked, address=address, wire=wire))
        else:
            room = self.asked.room or ("" if self.private else None)
            destination = replace(self.asked, address=address, wire=wire, room=room, private=self.private)
            when_briefed(self.app, partial(join, self.app, destination))
