"""The party's panel. It stands beside the lobby's arena, and beside the Escape menu at any time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from game.client.party import Party
from game.client.player import Player
from game.sim.facts import Phase
from game.view import palette, text
from game.view.app import Scene
from game.view.hud import Hud
from game.view.hud.sides import team_ink
from game.view.plates import plate
from game.view.scenes.characters import screen_in_match
from game.view.scenes.hosting import Hosting
from game.view.scenes.menu import Choice
from game.view.scenes.party import words
from game.view.scenes.party.match_settings import MatchSettings
from game.view.scenes.party.members import Members, Standings
from game.view.scenes.party.roster import lay_out_roster
from game.view.scenes.party.style import OwnStyle
from game.view.text.language import _
from game.view.widgets.controls import Button
from game.view.widgets.page import HEIGHT, WIDTH, Box, Label, Page
from game.view.widgets.picker import Picker, tiles

PANEL_WIDTH = 280
BESIDE_RESULTS = 12, 60, 206  # the left, top and width of the free space beside the scoreboard
_PAD, _GAP = 12, 7
_DEAF_TIME = 800  # ms of the results in which a click was meant for the fight, and must not start another
_BEST = 5  # standings shown with the results


@dataclass(eq=False)
class PartyPanel:
    match: Scene
    player: Player
    party: Party
    hud: Hud
    hosting: Hosting | None

    def state(self) -> object:
        world = self.player.world
        colours = [(fighter.id, fighter.colour, fighter.team) for fighter in world.contestants]
        shown = world.phase, world.rules, world.arena.name, world.my_id
        return self.party.state, self.player.connection.paused, shown, colours

    def state_over_match(self) -> object:
        """None while nothing of the party lies over the match."""
        world = self.player.world
        may_resume = self.player.connection.paused and self.party.is_owner
        settled = world.phase is Phase.RESULTS and world.time > world.sim.phase_since + _DEAF_TIME
        return self.state() if may_resume or settled or world.phase is Phase.LOBBY else None

    def build_over_match(self, page: Page) -> Box:
        if self.player.world.phase is Phase.LOBBY:
            return self.build(page)
        if self.player.world.phase is Phase.RESULTS:
            return self._build_beside_results(page)
        box = WIDTH / 2 - 100, HEIGHT / 2 + 50, 200, 44
        Button(page, box, *self._pause_choice())
        return box

    def build(self, page: Page) -> Box:
        """Down the window's right edge."""
        party, world = self.party, self.player.world
        across, height = (side / page.scale for side in page.size)
        left, top = (WIDTH + across) / 2 - PANEL_WIDTH, (HEIGHT - height) / 2
        whole = left, top, PANEL_WIDTH + 1, height
        for box, fill in ((whole, palette.PANEL), ((left, top, 3, height), palette.INK)):
            page.picture(plate(page.rect(box).size, 0, fill), box)
        x, y, width = left + _PAD + 1, top + 6, PANEL_WIDTH - 2 * _PAD

        def take(depth: float) -> Box:
            nonlocal y
            y += depth + _GAP
            return x, y - depth - _GAP, width, depth

        self._lay_out_heading(page, take(30))
        next_match = take(94)
        if lead := self._lead_choices():
            _button_row(page, take(42), lead, 18 if len(lead) == 1 else 16)
        self._lay_out_next_match(page, next_match)  # its button comes after Start for the Tab key
        if party.is_owner and (hosting := self.hosting):
            invites = [
                Choice(_("Copy invite"), hosting.copy_invite),
                Choice(_("Invite options"), hosting.invite),
            ]
            _button_row(page, take(32), invites, 14)
        if world.phase is Phase.LOBBY and world.rules.teams and world.me and not party.settings.against_bots:
            self._lay_out_teams(page, take(34))
        for choices in self._member_choices():
            _button_row(page, take(30), choices, 13)
        lay_out_roster(page, take(top + height - _PAD - y), party, world)
        return whole

    def _build_beside_results(self, page: Page) -> Box:
        (x, y, width), best = BESIDE_RESULTS, self.party.standings[:_BEST]
        choices = [*self._start_choices(_("Next match"))][::-1] if self.party.is_owner else []
        box = x, y, width, 46 + 22 * len(best) + 46 * len(choices)
        page.well(box)
        Label(page, (x + _PAD, y + 6, width - 2 * _PAD, 28), _("Standings"), 18, palette.GOLD)
        y += 36
        for place, standing in enumerate(best, 1):
            Label(page, (x + _PAD, y, width - 64, 22), f"{place}. {standing.name}", 14)
            Label(page, (x + width - 48, y, 40, 22), f"★{standing.wins}", 14, palette.GOLD)
            y += 22
        for index, (caption, action, _style) in enumerate(choices):
            place_of_button = x + 10, y + 6 + 46 * index, width - 20, 40
            Button(page, place_of_button, caption, action, "plain" if index else "primary")
        return box

    def _lay_out_heading(self, page: Page, box: Box) -> None:
        (x, y, width, height), party = box, self.party
        heading = _("Lobby") if self.player.world.phase is Phase.LOBBY else _("Party")
        Label(page, (x, y, 90, height), heading, 22, palette.GOLD, outline=True)
        players = sum(not member.watching for member in party.members)
        count = _("Players: {count} of {size}").format(count=players, size=party.state.size)
        note = count + " · " + _("Locked") if party.locked else count
        Label(page, (x + 94, y + 4, width - 94, height - 4), note, 13, palette.MUTED)

    def _lay_out_next_match(self, page: Page, box: Box) -> None:
        (x, y, width, _height), world, settings = box, self.player.world, self.party.settings
        upcoming, count = self.party.state.upcoming % len(settings.playlist), len(settings.playlist)
        entry, heading = settings.playlist[upcoming], _("Next match")
        arena, score, time = entry.arena, settings.score_limit, float(settings.time_limit)
        if world.phase is Phase.LOBBY:  # which has the next match's rules and arena
            arena = world.arena.name
            score, time = score or world.rules.score_limit, time or world.rules.time_limit
            score, time = (score, time) if world.mode.has_end else (0, 0)
        if count > 1:
            heading = _("Next match ({number} of {count})").format(number=upcoming + 1, count=count)
        has_teams = world.rules.teams or world.phase is not Phase.LOBBY  # for all that is known yet
        page.well(box)
        if self.party.is_owner:
            app, corner = self.match.app, (x + width - 120, y + 4, 116, 27)
            Button(
                page, corner, _("Match settings"), lambda: app.push(MatchSettings(app, self.party)), size=13
            )
        Label(page, (x + 10, y + 4, width - 134, 27), heading, 12, palette.MUTED)
        x, y, width = x + 10, y + 11, width - 20
        Label(page, (x, y + 20, width, 22), words.match_name(entry.mode, arena), 16, palette.GOLD)
        are_allies = world.mode.cooperative and world.phase is Phase.LOBBY
        Label(page, (x, y + 43, width, 18), words.bots_line(settings, has_teams, are_allies), 13)
        counts = world.mode.limit_line if world.phase is Phase.LOBBY else ""
        Label(page, (x, y + 61, width, 18), words.limits_line(score, time, counts), 13)

    def _lay_out_teams(self, page: Page, area: Box) -> None:
        names, me = words.team_names(), self.party.me
        boxes = dict(zip(names, tiles(area, 3, 3), strict=True))
        Picker(page, area, _("Team"), boxes, me.team if me else 0, self.party.choose_team, lambda: None)
        for team, box in boxes.items():
            Label(page, box, names[team], 13, team_ink(team) if team else palette.PAPER, "centre")

    def _lead_choices(self) -> list[Choice]:
        party, phase, me = self.party, self.player.world.phase, self.party.me
        if party.is_owner and phase is Phase.LOBBY:
            return self._start_choices(_("Start anyway") if party.awaited else _("Start"))
        if party.is_owner and phase is Phase.RESULTS:
            return self._start_choices(_("Next match"))
        if party.is_owner:
            return [self._pause_choice(), Choice(_("End match"), self._in_match(party.end_match), "danger")]
        if not (me and phase is Phase.LOBBY) or me.watching:
            return []
        if me.ready:
            return [Choice(_("Cancel ready"), partial(party.set_ready, False))]
        return [Choice(_("Ready"), self._in_match(party.set_ready), "primary")]

    def _start_choices(self, caption: str) -> list[Choice]:
        party = self.party
        rematch = [Choice(_("Rematch"), self._in_match(party.rematch))] if party.standings else []
        return [Choice(caption, self._in_match(party.start), "primary"), *rematch]

    def _pause_choice(self) -> Choice:
        if self.player.connection.paused:
            return Choice(_("Resume match"), self._in_match(partial(self.party.pause, False)), "primary")
        return Choice(_("Pause match"), self.party.pause)

    def _member_choices(self) -> list[list[Choice]]:
        app, party, world = self.match.app, self.party, self.player.world
        own = [Choice(_("Name, colour"), lambda: app.push(OwnStyle(app, party)))]
        if world.me and world.rules.has_characters:
            own.insert(0, Choice(_("Character"), self._change_character))
        own.append(Choice(_("Watch"), party.watch) if world.my_id else Choice(_("Take a seat"), party.play))
        shared = [
            Choice(_("Members"), lambda: app.push(Members(app, party, world))),
            Choice(_("Standings"), lambda: app.push(Standings(app, party))),
        ]
        if chat := self.hud.chat:
            shared.append(Choice(_("Chat"), self._in_match(chat.open)))
        return [own, shared]

    def _change_character(self) -> None:
        if screen := screen_in_match(self.match.app, self.player.world, self.hud.picker):
            self.match.app.push(screen)

    def _in_match(self, action: Callable[[], object]) -> Callable[[], None]:
        """`action`, after closing the menu, if the panel is on one."""

        def act() -> None:
            self.match.app.pop_to(self.match)
            action()

        return act


def _button_row(page: Page, area: Box, choices: Sequence[Choice], size: float) -> None:
    """Each button is as wide as its caption, and they share the rest equally."""
    x, y, width, height = area
    needs = [text.width(choice.caption, page.px(size)) / page.scale for choice in choices]
    spare = (width + _GAP - sum(needs)) / len(choices) - _GAP
    for choice, need in zip(choices, needs, strict=True):
        Button(page, (x, y, need + spare, height), *choice, size)
        x += need + spare + _GAP
