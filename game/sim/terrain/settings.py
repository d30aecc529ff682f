"""The terrain's numbers, and its keys in a rule set."""

from game.sim.rules import Setting

KEG_DAMAGE = Setting("keg_damage", 35, 0, 1000, int)
PROP_RESPAWN = Setting("prop_respawn", 25, 2, 86_400)
VENT_BEAT = Setting("vent_beat", 4, 2, 60)
VENT_DAMAGE = Setting("vent_damage", 20, 0, 1000, int)
TERRAIN_SETTINGS = KEG_DAMAGE, PROP_RESPAWN, VENT_BEAT, VENT_DAMAGE

BLAST_RADIUS = 2.6
FUSE_TIME = 800  # ms from a hit on a keg until it explodes
WARNING_TIME, FIRE_TIME = 1000, 800  # ms for which a vent glows, and then burns
