"""A party's matches, and the lobby between them."""

from collections import Counter

from msgspec.structs import replace

from game.bots import BotManager
from game.messages.party import Configure, PartySettings
from game.server.operations.config import Config
from game.server.rooms.party.members import Member, Members
from game.server.rooms.party.playlist import Playlist
from game.sim.catalogue import MatchSetup
from game.sim.facts import Phase
from game.sim.match import Match

_COUNTDOWN = 3  # seconds, for a mode that has none


class PartyMatches:
    def __init__(self, match: Match, bots: BotManager, members: Members, config: Config) -> None:
        self.playlist = Playlist(config)
        self._bots_asked, self._bots_are_chosen = 0, False  # for the match that is being played
        self._match = match
        self._bots = bots
        self._members = members
        self._last_played: MatchSetup | None = None
        self.open_lobby()

    @property
    def in_lobby(self) -> bool:
        return self._match.world.phase is Phase.LOBBY

    def bots_wanted(self, players: int) -> int:
        return self._bots_asked if self._bots_are_chosen else self._evened(self._bots_asked, players)

    def shown_settings(self, players: int) -> PartySettings:
        """In the lobby, with the number of bots that would play if the match started now."""
        settings = self.playlist.settings
        if self.playlist.bots_are_chosen or not self.in_lobby:
            return settings
        return replace(settings, bots=self._evened(settings.bots, players))

    def open_lobby(self) -> None:
        """It has the rules and the arena of the next match, but no bots."""
        self._load(self.playlist.upcoming)
        self._match.open_lobby()
        self._bots_asked = 0

    def configure(self, request: Configure) -> None:
        """Raises FileError."""
        playlist = self.playlist
        shown = playlist.upcoming, playlist.settings.against_bots
        playlist.configure(request)
        if self.in_lobby and shown != (playlist.upcoming, playlist.settings.against_bots):
            self.open_lobby()

    def start(self, rematch: bool) -> str | None:
        """Returns why not. The room then fills up with bots."""
        match, settings = self._match, self.playlist.settings
        if match.world.phase not in (Phase.LOBBY, Phase.RESULTS):
            return "A match is under way; end it first."
        again = self._last_played if rematch else None
        setup = again or self.playlist.upcoming
        teams = [member.team for seat, member in self._members.present.items() if seat.fighter]
        bots = settings.bots
        if not (teams or bots):
            return "Everyone is watching; take a seat, or add bots."
        is_one_sided = settings.against_bots or (len(teams) > 1 and set(teams) in ({1}, {2}))
        if setup[0].teams and is_one_sided and not bots:
            return "Everyone is on one team; change sides, or add bots."
        if not again:
            self.playlist.advance()
        shown = self._sides_to_keep(bots)
        self._load(setup, settings.score_limit, settings.time_limit)
        chosen = match.roster.chosen_teams
        match.roster.chosen_teams = shown or chosen  # only for the start, so that they may be moved later
        match.start(setup[0].countdown if match.world.mode.has_end else _COUNTDOWN)
        match.roster.chosen_teams = chosen
        self._last_played, self._bots.level = setup, settings.bot_level
        self._bots_asked, self._bots_are_chosen = bots, self.playlist.bots_are_chosen
        for member in self._members.present.values():
            member.ready = False
        return None

    def end_match(self) -> None:
        """A fight gets its results. Before and after one, everyone goes straight to the lobby."""
        if self._match.world.phase in (Phase.FIGHT, Phase.ROUND_OVER):
            self._match.end_match()
        elif not self.in_lobby:
            self.open_lobby()

    def apply_team(self, member: Member) -> None:
        """Only in the lobby, so that nobody crosses over to the winners. A later choice waits for `_load`."""
        fighter, roster = member.seat.fighter, self._match.roster
        if fighter and self.in_lobby:
            roster.chosen_teams[fighter.id], member.seat.team = member.team, 0
            changes_sides = self._match.world.rules.teams and member.team not in (0, fighter.team)
            if changes_sides and not member.seat.away:
                roster.spawn(fighter)

    def _sides_to_keep(self, bots: int) -> dict[int, int]:
        """People start on the sides that the lobby shows, if there are bots enough to even those out."""
        world = self._match.world
        sides = {
            m.id: m.team or seat.fighter.team for seat, m in self._members.present.items() if seat.fighter
        }
        sizes = Counter(sides.values())
        return sides if self.in_lobby and world.rules.teams and abs(sizes[1] - sizes[2]) <= bots else {}

    def _evened(self, bots: int, players: int) -> int:
        """One fewer, if that makes two teams of one size; or one more, where that would leave too few."""
        match = self._match
        if not (bots and match.world.rules.teams and (bots + players) % 2) or match.roster.against_bots:
            return bots
        chosen = [match.roster.chosen_teams.get(id) for id in match.world.fighters]
        has_room = (bots + players) // 2 >= max(chosen.count(1), chosen.count(2))
        return bots - 1 if has_room and bots > 1 else bots + 1

    def _load(self, setup: MatchSetup, *limits: int) -> None:
        roster = self._match.roster
        self._match.load(setup, *limits)
        self._bots.fill(0)
        roster.against_bots = self.playlist.settings.against_bots
        roster.chosen_teams = {member.id: member.team for member in self._members.present.values()}
        for seat in self._members.present:
            seat.team = 0  # so that nobody is told of having been moved
