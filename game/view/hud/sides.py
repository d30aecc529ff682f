"""How fighters and teams are named and coloured."""

from game.client.drawn import DrawnFighter
from game.client.world import ClientWorld
from game.sim.facts import Phase
from game.view import palette
from game.view.hud.cards import Looks
from game.view.text.language import _, phrase
from game.view.text.names import fighter_name


def looks(fighter: DrawnFighter) -> Looks:
    return fighter.look, fighter.colour, fighter.team


def name_colour(world: ClientWorld, fighter: DrawnFighter) -> palette.Colour:
    if fighter is world.me:
        return palette.YOU
    return team_ink(fighter.team) if fighter.team else palette.PAPER


def team_ink(team: int) -> palette.Colour:
    """Light enough to read on a dark card."""
    return palette.lit(palette.TEAM_COLOURS[team], 0.35)


def team_name(team: int) -> str:
    return _("Blue team") if team == 1 else _("Red team")


def verdict(world: ClientWorld) -> tuple[str, palette.Colour]:
    """Who won the round or match that has just ended."""
    winner = world.winner
    if line := world.mode.result_line(world.sim):
        return phrase(line), palette.GOLD
    is_round = world.phase is Phase.ROUND_OVER
    if not winner:
        return _("Nobody wins the round") if is_round else _("A draw"), palette.PAPER
    wins = _("{name} wins the round") if is_round else _("{name} wins")
    if world.rules.teams and winner in palette.TEAM_COLOURS:
        if not is_round and world.me and world.me.team == winner:
            return _("Your team wins!"), palette.GOLD
        return wins.format(name=team_name(winner)), team_ink(winner)
    if winner == world.my_id:
        return _("You win the round!") if is_round else _("You win!"), palette.GOLD
    fighter = world.fighters.get(winner)
    return wins.format(name=fighter_name(fighter) if fighter else "?"), palette.PAPER


def ranking(world: ClientWorld) -> list[DrawnFighter]:
    """Best first."""
    return sorted(world.contestants, key=lambda f: (-f.state.score, -f.state.kills, f.state.deaths))
