"""A party's matches, and the lobby between them."""

from game.bots import BotManager
from game.messages.party import Configure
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
        self.bots_wanted = 0
        self._match = match
        self._bots = bots
        self._members = members
        self._last_played: MatchSetup | None = None
        self.open_lobby()

    @property
    def in_lobby(self) -> bool:
        return self._match.world.phase is Phase.LOBBY

    def open_lobby(self) -> None:
        """It has the rules and the arena of the next match, but no bots."""
        self._load(self.playlist.upcoming)
        self._match.open_lobby()
        self.bots_wanted = 0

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
        self._load(setup, settings.score_limit, settings.time_limit)
        match.start(setup[0].countdown if match.world.mode.has_end else _COUNTDOWN)
        self._last_played, self.bots_wanted, self._bots.level = setup, settings.bots, settings.bot_level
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

    def _load(self, setup: MatchSetup, *limits: int) -> None:
        roster = self._match.roster
        self._match.load(setup, *limits)
        self._bots.fill(0)
        roster.against_bots = self.playlist.settings.against_bots
        roster.chosen_teams = {member.id: member.team for member in self._members.present.values()}
        for seat in self._members.present:
            seat.team = 0  # so that nobody is told of having been moved
