"""The Modes tab of the help: the rules that the countdown's one line has no room for."""

from collections.abc import Callable
from functools import partial

from game.common.phrases import N_
from game.view import palette
from game.view.art.ability_icons import move_icon
from game.view.text.language import _
from game.view.text.names import mode_name
from game.view.widgets.controls import Button
from game.view.widgets.page import Box, Label, Page
from game.view.widgets.picker import tiles

TIPS = {  # by a rule set's goal, and then by an icon
    "hill": {
        "shrine-icon": N_("Stand inside the shrine's ring to score a point a second."),
        "kick": N_("Nobody scores while an enemy is inside too, so drive them out."),
        "hourglass": N_("The shrine moves. A dashed ring shows where it goes next."),
        "haste": N_("A golden shrine counts double. A side that is far behind scores twice as fast."),
    },
    "flag": {
        "scroll-icon": N_("Touch the other team's scroll to take it. A carrier walks more slowly."),
        "stand-icon": N_("Touch your own stand to score. Your own scroll must be at home for that."),
        "throw": N_("A carrier's skill button throws the scroll to an ally, over anything."),
        "hourglass": N_("A carrier who is knocked out drops it. Its owners send it home with a touch."),
    },
    "sumo": {
        "battered": N_("Each hit raises your percentage. The higher it is, the further you fly."),
        "ring-out": N_("Only a fall knocks you out. The last one on the platform wins the round."),
        "recovery": N_("If you are thrown off, dash toward the ground as your flight ends."),
        "platform": N_("The edge cracks, and then falls. Keep to the middle."),
    },
    "waves": {
        "boon-might": N_("After a wave, stand on an offering to take its boon. The scores list your boons."),
        "revive": N_("Stand inside a fallen friend's ring to revive them."),
        "second-wind": N_("The feather counts second winds. When all are down, one brings the party back."),
        "boss": N_("A boss marks its attacks on the ground. Beating it can earn a second wind."),
    },
}
_LIST_WIDTH = 190


def lay_out_modes(page: Page, area: Box, goal: str, choose: Callable[[str], None]) -> None:
    x, y, width, height = area
    for each, box in zip(TIPS, tiles((x + 4, y, _LIST_WIDTH, height / 2 + 20), len(TIPS), 1, 8), strict=True):
        Button(page, box, mode_name(each), partial(choose, each), "primary" if each == goal else "plain", 16)
    rows = tiles((x + _LIST_WIDTH + 4, y, width - _LIST_WIDTH - 4, height - 36), len(TIPS[goal]), 1, 8)
    for (icon, tip), box in zip(TIPS[goal].items(), rows, strict=True):
        left, top, room, tall = box
        page.well(box)
        page.picture(move_icon(icon, page.px(44)), (left + 12, top, 44, tall))
        Label(page, (left + 68, top, room - 78, tall), _(tip), 16)
    tie = _("A tie at the time limit goes to sudden death: the first to lead wins.")
    Label(page, (x + 8, y + height - 36, width - 16, 30), "" if goal == "waves" else tie, 15, palette.MUTED)
