"""Which animation an ability has, and where in it each moment after the click falls."""

from functools import lru_cache

from game.sim.combat.characters import Ability, Arc, Area, Movement, Part, Projectile
from game.view.art.poses import STYLES, Clip, Move

_LANDS = 1 / 3  # of the way through a strike
_LEAD = 0.04  # seconds by which a swing starts before its blow lands
_SHORTEST_RECOVERY = 0.2  # seconds; what the ability does not spend on it gives way to any other move
_BLINK = 0.15  # seconds; a leap this short is not seen


def _main_part(ability: Ability) -> Part:
    return ability.movement or next((part for part in ability.parts if type(part) is Arc), ability.parts[0])


@lru_cache(maxsize=256)
def style_of(ability: Ability) -> str:
    """By the `art` of its main part, or else by what that part does."""
    match part := _main_part(ability):
        case _ if part.art in STYLES:
            return part.art
        case Movement(leap=True):
            return "blink" if part.time <= _BLINK else "leap"
        case Movement():
            return "kick" if part.push else "lunge"
        case Arc():
            return "grab" if part.grab else "slam" if part.count == 1 and part.angle > 140 else "sword"
        case Projectile() if part.pull:
            return "chain"
        case Projectile():
            return "great-wave" if part.radius > 1 else "star" if part.count > 1 else "palm"
        case Area(line=True):
            return "slash"
        case Area():
            return "gourd" if part.lobbed else "spring" if part.heal else "gust" if part.range else "slam"
    return "stone"


def clips_of(ability: Ability) -> list[Clip]:
    """Those that `moment` can give."""
    name = style_of(ability)
    strikes = range(len(STYLES[name].strikes))
    later = [Clip(move, name, strike) for move in (Move.ATTACK, Move.RECOVER) for strike in strikes]
    return [Clip(Move.WIND_UP, name), *later]


def moment(ability: Ability, elapsed: float) -> tuple[Clip, float] | None:
    """The clip and the progress through it, so many seconds after the click. None once it is over."""
    name, part = style_of(ability), _main_part(ability)
    style = STYLES[name]
    lead, blows, seconds = min(_LEAD, ability.wind_up / 2), 1, style.seconds
    if isinstance(part, Movement):
        lead, seconds = 0, part.time
    elif isinstance(part, Arc) and part.count > 1:
        lead, blows, seconds = min(lead, part.interval * _LANDS), part.count, part.interval
    start = ability.wind_up - lead
    if elapsed < start:
        return Clip(Move.WIND_UP, name), elapsed / start
    blow, progress = divmod((elapsed - start) / seconds, 1)
    if blow < blows:
        return Clip(Move.ATTACK, name, int(blow) % len(style.strikes)), progress
    struck = start + blows * seconds
    progress = (elapsed - struck) / max(ability.commitment + ability.recovery - struck, _SHORTEST_RECOVERY)
    return (Clip(Move.RECOVER, name, (blows - 1) % len(style.strikes)), progress) if progress < 1 else None
