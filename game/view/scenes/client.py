"""The scene that owns the game client, from connecting to a server until leaving it.

It says "Connecting" and then stays on the stack beneath the room list and the match. It owns the
Player and any local server, so whatever removes it from the stack also closes those.
"""

from dataclasses import replace
from functools import partial

from game.client import last_party
from game.client.host_addresses import HostAddresses
from game.client.interfaces import bind_address
from game.client.local_server import LocalServer
from game.client.player import Player, open_player
from game.sim.combat.characters import BUILT_IN
from game.sim.facts import Phase
from game.view import palette
from game.view.app import App
from game.view.art.pictures import portrait
from game.view.scenes.destination import Destination
from game.view.scenes.help import Briefing, shown_character
from game.view.scenes.hosting import Hosting
from game.view.scenes.invitation import Invitation
from game.view.scenes.match import MatchScene
from game.view.scenes.match_menu import MatchMenu
from game.view.scenes.menu import Choice, Menu, button_row, centred_panel
from game.view.scenes.outcomes import outcome_screen
from game.view.scenes.own_bots import OwnBots
from game.view.scenes.rooms import Rooms
from game.view.text.language import _
from game.view.widgets.page import Label, Page
from net import Failure, Reason

_CUT_OFF = Reason.LOST, Reason.EXPIRED, Reason.TIMED_OUT, Reason.TOO_SLOW


class ClientScene(Menu):
    def __init__(self, app: App, destination: Destination, player: Player | None = None) -> None:
        """`player` is one that is already connecting."""
        super().__init__(app)
        self.destination = destination
        self.player = player
        self.server: LocalServer | None = None
        self.hosting: Hosting | None = None
        self._addresses: HostAddresses | None = None
        self._name = ""  # by which the server knows the player
        self._shown_name = ""  # in a party, where a number tells namesakes apart
        self._way_back: last_party.LastParty | None = None
        self._asked = False  # for a seat or for the rooms
        self._rejoined = False  # after watching, to ask for a seat
        self._bots = OwnBots(destination.own.bot_files if destination.own else (), app.notices)
        if own := destination.own:
            self.destination = replace(destination, private=own.hosted)
            host = bind_address() if own.hosted else "127.0.0.1"
            arguments = (*own.arguments, "--hosted") if own.hosted else own.arguments
            self.server = LocalServer(arguments, host, own.ports, destination.password)
        elif not player:
            self.player = self._open_player()

    @property
    def waiting(self) -> bool:
        return True

    def build(self, page: Page) -> None:
        settings, own = self.app.settings, self.destination.own
        inside = x, y, width, _height = centred_panel(
            page, 480, 196 if own else 250, _("Get ready") if own else _("Connecting")
        )
        look = BUILT_IN.index(named) if (named := self.destination.character) in BUILT_IN else settings.look
        page.picture(portrait(look, settings.colour, 0, page.px(110)), (x, y - 4, 110, 110))
        if own:
            words = _("Setting up the arena")
        elif self.destination.invite:
            words = _("Looking for the party")
        else:
            words = _("Calling {address}").format(address=self.destination.address)
        Label(page, (x + 120, y, width - 120, 100), words, 18, palette.PAPER)
        if not own:  # that takes only a moment, and a second press of Enter must not undo Play
            button_row(page, inside, [Choice(_("Cancel"), self.back)])

    def update(self, dt: float) -> None:
        super().update(dt)
        if not self.player and self.server and self.server.address:
            self._tell_of_port(self.server.address.port)
            self._addresses = HostAddresses(self.server.address) if self.destination.hosted else None
            self.player = self._open_player()
        if self.player:
            self._advance(self.player)
        elif self.server and self.server.failure:
            self.fail(self.server.failure)

    def update_covered(self, dt: float) -> None:
        self._bots.update()
        party = self.player and self.player.party
        if self._way_back and party and party.me and party.me.name != self._shown_name:
            self._name = self._shown_name = party.me.name
            self._way_back = self._way_back._replace(name=self._name)
            last_party.remember(self._way_back)

    def close(self) -> None:
        wait = not self.app.running  # in the middle of a run, they finish in the background
        try:
            failure = self.player and self.player.failure
            invite = self._way_back.invite if self._way_back else self.destination.invite
            if invite and (self._way_back or failure) and not (failure and failure.reason in _CUT_OFF):
                last_party.forget(invite)
            if self._addresses:
                self._addresses.close()
            if self.player:
                self.player.close(wait)
        finally:
            self._bots.close()
            if self.server:
                self.server.close(wait)

    def leave(self) -> None:
        self.app.pop_to(self)
        self.app.pop()

    def fail(self, failure: Failure) -> None:
        player = self.player
        if player and player.party and self.hosting:  # a party knows a member who returns by their name
            me = player.party.me
            self.destination = replace(self.destination, name=self._name, watch=bool(me and me.watching))
            if self.server and not self.server.failure and failure.reason in _CUT_OFF:
                # With others in it the party is still open, and otherwise it has to be opened anew.
                self.destination = replace(self.destination, private=len(player.party.members) == 1)
                self._rejoin(self.destination.watch)  # the host's own trouble must not end the party
                return
        if player and player.connection.room:  # joining again means that room
            private = self.destination.private and failure.reason is not Reason.KICKED
            self.destination = replace(self.destination, room=player.connection.room, private=private)
        self.leave()
        self.app.push(outcome_screen(self.app, failure, self.destination, self.start_over, player))

    def start_over(self, destination: Destination, player: Player | None = None) -> None:
        """Connects again, in place of this scene or of the screen that told of its failure."""
        if self in self.app.scenes:
            self.app.pop_to(self)
        self.app.replace(ClientScene(self.app, destination, player))

    def _rejoin(self, watch: bool) -> None:
        """A connection has one seat for life, so this opens another. An own server keeps running."""
        assert self.player
        self.app.pop_to(self)
        room = self.player.connection.room or self.destination.room
        self.destination = replace(self.destination, room=room, watch=watch, briefing=False)
        self.player.close(wait=False)
        self.hosting = None
        self.player, self._asked, self._rejoined = self._open_player(), False, True

    def _open_player(self) -> Player:
        server = self.server
        if invite := self.destination.invite:
            return open_player(invite.line)
        address, fingerprint = (
            (str(server.address), server.fingerprint) if server else (self.destination.address, None)
        )
        lesson, wire = self.destination.lesson, self.destination.wire
        opener = lesson.open_player if lesson else partial(open_player, wire=wire)
        return opener(address, password=self.destination.password, fingerprint=fingerprint)

    def _tell_of_port(self, port: int) -> None:
        """A port that the host typed may be the one that their router forwards."""
        if (own := self.destination.own) and own.port not in (0, port):
            words = _("Port {wanted} cannot be used, so your game is on port {port}.")
            self.app.notices.add(words.format(wanted=own.port, port=port))

    def _advance(self, player: Player) -> None:
        destination = self.destination
        if not self._asked:
            self._asked = True
            if destination.room is None:
                player.list_rooms()
            else:
                self._join(destination.room, destination.watch, destination.private)
        player.update()
        if (
            player.failure
            and player.failure.reason is Reason.FULL
            and self._rejoined
            and not destination.watch
        ):
            self.app.notices.add(_("There is no free seat yet, so you are still watching."))
            self._rejoin(watch=True)
        elif player.failure:
            self.fail(player.failure)
        elif player.in_match:
            if server := self.server:
                room = player.connection.room
                self._bots.start(str(server.address), server.fingerprint, room, destination.password)
            self._arrive(self._match_scene(player))
            can_wait = destination.own or player.world.phase is Phase.LOBBY
            if destination.briefing and can_wait and not self.app.settings.seen_controls:
                self.app.push(Briefing(self.app, player.world.rules, shown_character(player.world)))
        elif destination.room is None and player.connection.hosted:
            self._join("", destination.watch)
        elif destination.room is None and player.rooms is not None and self.app.top is self:
            self._arrive(Rooms(self.app, player, self._join, self.leave))

    def _match_scene(self, player: Player) -> MatchScene:
        app, destination = self.app, self.destination
        party = player.party
        if party:
            self.hosting = Hosting(
                app, player, party, self._addresses, self._move_to_public_server, partial(Invitation, app)
            )
        has_rooms = not (destination.own or party) and "rooms" not in player.connection.unavailable
        take_seat = partial(self._rejoin, watch=False)
        change_room = partial(self.start_over, replace(destination, room=None)) if has_rooms else None

        def open_menu() -> None:
            app.push(MatchMenu(app, scene, self.leave, change_room, take_seat))

        kind = MatchScene
        if destination.lesson:
            from game.view.scenes.lesson import LessonScene

            kind = LessonScene
        scene = kind(app, player, self.hosting, open_menu, self.fail, take_seat)
        if self.hosting:
            self.hosting.scene, self.hosting.own_bots = scene, self._bots.running
        if party and party.me and not destination.own:  # an own server does not outlive a crash
            self._shown_name = party.me.name
            self._way_back = last_party.LastParty(last_party.way_back(player.connection), self._name)
            last_party.remember(self._way_back)
        return scene

    def _move_to_public_server(self) -> None:
        assert self.destination.own
        self.leave()
        self.destination.own.offer_public_server()

    def _arrive(self, scene: MatchScene | Rooms) -> None:
        if not (self.destination.own or self.destination.invite):
            self.app.settings.remember_server(self.destination.address, self.destination.wire)
        self.app.push(scene)

    def _join(self, room: str, watch: bool, private: bool = False) -> None:
        assert self.player
        settings = self.app.settings
        self.destination = replace(self.destination, room=room, watch=watch, private=private)
        self.app.pop_to(self)
        self._name = self.destination.name or settings.name or _("Player")
        style = settings.look, settings.colour, self.destination.character
        self.player.join(self._name, room, watch, *style, private=private, scripted=False)
