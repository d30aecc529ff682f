"""Every pickup and timed effect, one entry each.

An entry with a `tile` is a pickup. The rules, the wire, the bots and the window all read this table, so a new
one needs only its entry. It may have a picture of its name in assets/art/items.svg, and a sound.
"""

from dataclasses import dataclass

from game.common.phrases import N_
from game.sim.rules import Setting


@dataclass(frozen=True, slots=True)
class Effect:
    tile: str = ""  # its letter in an arena's file
    colour: tuple[int, int, int] = (255, 205, 60)
    about: str = ""  # what a pickup says that it does
    duration: Setting | None = None
    delay: int = 0  # ms before it starts, so that a client hears of it in time to predict it
    heal: Setting | None = None
    speed: Setting | None = None  # multiplies the walking speed
    absorbs_hit: bool = False  # and ends by it
    intangible: bool = False  # attacks pass through
    piercing: bool = False  # its own attacks go through walls, guards and fighters
    ends_on_attack: bool = False
    disabling: bool = False  # no walking, attacking, dashing or guarding

    @property
    def settings(self) -> list[Setting]:
        values = (getattr(self, name) for name in self.__slots__)
        return [value for value in values if isinstance(value, Setting)]


EFFECTS = {
    "protection": Effect(intangible=True, ends_on_attack=True),
    "dodge": Effect(intangible=True),
    "guard": Effect(speed=Setting("guard_pace", 0.45, 0, 1), ends_on_attack=True),
    "slow": Effect(speed=Setting("slow_pace", 0.6, 0.1, 1)),
    "stun": Effect(disabling=True),
    "reeling": Effect(),  # in a flight that no dash or other movement may cut short
    "steady": Effect(),  # follows a stun, and rules out another
    # The fighter's hands are full, so it has a throw in place of its skill.
    "carrying": Effect(delay=350, speed=Setting("carrying_pace", 0.75, 0.1, 1)),
    "health": Effect("H", (96, 220, 88), N_("Restores health"), heal=Setting("heal", 50, 1, 1000, int)),
    "haste": Effect(
        "F",
        (255, 205, 60),
        N_("Walk faster"),
        Setting("haste_time", 7, 1, 60),
        delay=350,
        speed=Setting("haste_factor", 1.35, 1, 2),
    ),
    "shield": Effect(
        "D", (104, 228, 255), N_("Stops the next hit"), Setting("shield_time", 12, 1, 60), absorbs_hit=True
    ),
    "pierce": Effect(
        "P",
        (190, 110, 255),
        N_("Attacks pass walls and guards"),
        Setting("pierce_time", 8, 1, 60),
        piercing=True,
    ),
}
PICKUP_TILES = {effect.tile: name for name, effect in EFFECTS.items() if effect.tile}
HASTENING = [
    (name, effect.speed) for name, effect in EFFECTS.items() if effect.speed and effect.speed.high > 1
]
