"""What a party's settings and members are called on screen."""

from game.messages.party import MemberInfo, PartySettings
from game.sim.modes.base import FULL_PARTY, Mode
from game.view.hud.score_bar import clock_text
from game.view.hud.sides import team_name
from game.view.text.language import _
from game.view.text.names import arena_name, level_name, mode_name


def match_name(mode: str, arena: str) -> str:
    return f"{mode_name(mode)} · {arena_name(arena)}"


def team_names() -> dict[int, str]:
    return {1: team_name(1), 0: _("Either side"), 2: team_name(2)}


def bots_line(settings: PartySettings, has_teams: bool, are_allies: bool = False) -> str:
    if not settings.bots:
        return _("No bots")
    if are_allies:
        count = min(settings.bots, FULL_PARTY - 1)
        return _("Allied bots: up to {count}").format(count=count)
    words = (
        _("All against bots: {count} ({level})")
        if settings.against_bots and has_teams
        else _("Bots: {count} ({level})")
    )
    return words.format(count=settings.bots, level=level_name(settings.bot_level))


def limits_line(score_limit: int, time_limit: float, counts: str = "") -> str:
    """It leaves out a limit of 0. `counts` is the mode's `limit_line`, where the mode is known."""
    score = _(counts or Mode.limit_line).format(count=score_limit) if score_limit else ""
    time = _("Time: {time}").format(time=clock_text(time_limit)) if time_limit else ""
    return " · ".join(filter(None, (score, time)))


def status(member: MemberInfo, is_owner: bool, in_lobby: bool) -> str:
    """The owner is never waited for, since it is the one who starts."""
    if member.away:
        return _("Away")
    if member.watching:
        return _("Owner, watching") if is_owner else _("Watching")
    if is_owner:
        return _("Owner")
    if not in_lobby:
        return _("Playing")
    return _("Ready") if member.ready else _("Not ready")
