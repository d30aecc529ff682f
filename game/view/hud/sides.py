"""How fighters and teams are named and coloured."""

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.view import palette
from game.view.hud.cards import Looks
from game.view.palette import Colour
from game.view.text.fighter_names import fighter_name
from game.view.text.language import _


def looks(fighter: DrawnFighter) -> Looks:
    return fighter.look, fighter.colour, fighter.team


def name_colour(world: ClientWorld, fighter: DrawnFighter) -> Colour:
    if fighter is world.me:
        return palette.YOU
    return team_ink(fighter.team) if fighter.team else palette.PAPER


def team_ink(team: int) -> Colour:
    """Light enough to read on a dark card."""
    return palette.lit(palette.TEAM_COLOURS[team], 0.35)


def team_name(team: int) -> str:
    return _("Blue team") if team == 1 else _("Red team")


def verdict(world: ClientWorld) -> tuple[str, Colour]:
    """Who won the round or match that has just ended."""
    winner = world.winner
    if world.rules.teams and winner in palette.TEAM_COLOURS:
        return _("{name} wins").format(name=team_name(winner)), team_ink(winner)
    if not winner:
        return _("A draw"), palette.PAPER
    if winner == world.my_id:
        return _("You win!"), palette.GOLD
    fighter = world.fighters.get(winner)
    return _("{name} wins").format(name=fighter_name(fighter) if fighter else "?"), palette.PAPER


def ranking(world: ClientWorld) -> list[DrawnFighter]:
    """Best first."""

    def merit(fighter: DrawnFighter) -> tuple[int, int, int]:
        state = fighter.state
        return -state.score, -state.kills, state.deaths

    return sorted(world.fighters.values(), key=merit)
