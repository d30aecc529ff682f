"""What fighters, modes, arenas, bot levels and protocols are called on screen."""

from game.bots.names import MANNERS, SCHOOLS, SPARE_NAME
from game.client.drawn import DrawnFighter
from game.common.phrases import N_
from game.sim.combat.characters import BUILT_IN
from game.view.text.language import _

_MODES = {
    "deathmatch": (N_("Deathmatch"), N_("Everyone for themselves. The most knock-outs win.")),
    "teams": (N_("Teams"), N_("Blue against red. Your attacks pass through your own team.")),
    "last-standing": (N_("Last standing"), N_("One life a round, inside a ring that closes.")),
    "sumo": (N_("Sumo"), N_("No health: the more you are hit, the further you fly.")),
    "hill": (N_("Shrine"), N_("Blue against red. Hold the moving shrine to score.")),
    "hill-solo": (N_("Shrine, no teams"), N_("Everyone for themselves. Stand at the shrine alone to score.")),
    "flag": (N_("Steal the scroll"), N_("Bring the other team's scroll home, and guard your own.")),
    "waves": (N_("Waves"), N_("Alone or with friends against the horde. Bots are your allies.")),
    "classic": (N_("Classic"), N_("The book's brawl: slow, long range, and you stand to attack.")),
}
_ARENAS = {
    "temple": N_("Temple Courtyard"),
    "bamboo": N_("Bamboo Grove"),
    "market": N_("Lantern Market"),
    "lake": N_("Frozen Lake"),
    "pinnacle": N_("Pinnacle Ring"),
    "anvil": N_("The Anvil"),
    "floe": N_("Ice Floe"),
    "summit": N_("Cloud Summit"),
    "crucible": N_("The Crucible"),
    "lotus": N_("Lotus Ponds"),
    "bridges": N_("Sky Bridges"),
    "foundry": N_("Twin Foundries"),
    "canal": N_("Canal Streets"),
    "gatehouse": N_("Ghost Gate"),
    "pass": N_("Windy Pass"),
    "kiln": N_("Dragon Kiln"),
    "field": N_("Open Field"),
}
_LEVELS = {"easy": N_("Easy"), "normal": N_("Normal"), "hard": N_("Hard")}


def mode_name(mode: str) -> str:
    """Any other rule set is shown under its own name."""
    return _(_MODES[mode][0]) if mode in _MODES else mode


def mode_summary(mode: str) -> str:
    return _(_MODES[mode][1]) if mode in _MODES else ""


def arena_name(arena: str) -> str:
    """By its key or by the name in its file. Empty leaves the choice to the mode."""
    if not arena:
        return _("Any arena")
    title = _ARENAS.get(arena, arena)
    return _(title) if title in _ARENAS.values() else title


def level_name(level: str) -> str:
    return _(_LEVELS[level])


def wire_name(wire: str) -> str:
    return _("The book's server") if wire == "book" else _("Brawl server")


def fighter_name(fighter: DrawnFighter) -> str:
    """A bot's name is in the player's language. A person's stays as they typed it, whatever it is."""
    if fighter.npc:
        return described(fighter.name)
    if fighter.bot:
        match fighter.name.split(" "):  # a number follows a name that was taken
            case [manner, school, *number] if manner in MANNERS.split() and school in SCHOOLS.split():
                return " ".join([_("{manner} {school}").format(manner=_(manner), school=_(school)), *number])
            case [name, *number] if name == SPARE_NAME:
                return " ".join([_(name), *number])
    return fighter.name


def character_name(name: str) -> str:
    """By its key. One that a rule set has defined keeps its own name."""
    return _(name.title()) if name in BUILT_IN else name[:1].upper() + name[1:]


def described(text: str) -> str:
    """The `name` of an ability, or the `about` of an ability, a character or a pickup."""
    return _(text) if text else ""
