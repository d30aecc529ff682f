"""The list of members in the party's panel."""

from game.client.party import Party
from game.client.world import ClientWorld
from game.messages.party import MemberInfo
from game.sim.facts import Phase
from game.view import palette
from game.view.hud.cards import mark, shape
from game.view.plates import plate
from game.view.scenes.party.words import status
from game.view.text.language import _
from game.view.widgets.page import Box, Label, Page

_ROW, _LOWEST_ROW = 26, 19
_CROWN = f'<path d="M3 15 2 5 7 9 10 3 13 9 18 5 17 15Z" fill="rgb{palette.GOLD}"/>'
_TICK = f'<path d="M4 11 8 15 16 5" fill="none" stroke="rgb{palette.GREEN}" stroke-width="3.5"/>'


def lay_out_roster(page: Page, area: Box, party: Party, world: ClientWorld) -> None:
    """Watchers come last. Rows get lower before any is left out."""
    x, y, width, height = area
    page.well(area)
    members = sorted(party.members, key=lambda member: member.watching)
    row = max(min(_ROW, (height - 8) / len(members)), _LOWEST_ROW)
    room = round((height - 8) / row - 0.49)
    shown = members if len(members) <= room else members[: room - 1]
    for index, member in enumerate(shown):
        _lay_out_member(page, (x + 4, y + 4 + index * row, width - 8, row), member, party, world)
    if more := len(members) - len(shown):
        words = _("and {count} more").format(count=more)
        Label(page, (x, y + 4 + len(shown) * row, width, row), words, 12, palette.MUTED, "centre")


def _lay_out_member(page: Page, box: Box, member: MemberInfo, party: Party, world: ClientWorld) -> None:
    x, y, width, height = box
    is_owner, in_lobby = member.id == party.state.owner, world.phase is Phase.LOBBY
    if member.id == party.state.you:
        page.picture(plate(page.rect(box).size, page.px(6), palette.PANEL_LIGHT), box)
    if fighter := world.fighters.get(member.id):
        dot = mark(6 * page.scale, palette.fighter_colour(fighter.colour, fighter.team), fighter.team == 2)
        page.picture(dot, (x + 2, y, 20, height))
    present = not (member.away or member.watching)
    Label(
        page, (x + 24, y, width - 138, height), member.name, 14, palette.PAPER if present else palette.MUTED
    )
    if wins := next((each.wins for each in party.standings if each.name == member.name), 0):
        Label(page, (x + width - 114, y, 32, height), f"★{wins}", 12, palette.GOLD)
    is_ready = present and in_lobby and member.ready
    if is_owner or is_ready:
        page.picture(shape(page.px(15), _CROWN if is_owner else _TICK), (x + width - 82, y, 18, height))
    ink = palette.GOLD if is_owner else palette.GREEN if is_ready else palette.MUTED
    Label(page, (x + width - 62, y, 60, height), status(member, is_owner, in_lobby), 12, ink)
