"""The book's brawl: knock-outs are counted, but the match never ends."""

from game.sim.modes import knockouts


class Endless(knockouts.Knockouts):
    has_end = False
    leaving_is_death = True
