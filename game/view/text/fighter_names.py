"""What a fighter is called on screen."""

from game.bots.names import MANNERS, SCHOOLS, SPARE_NAME
from game.client.drawn import DrawnFighter
from game.view.text.language import _


def fighter_name(fighter: DrawnFighter) -> str:
    """A bot's name is in the player's language. A person's stays as they typed it, whatever it is."""
    if fighter.bot:
        match fighter.name.split(" "):  # a number follows a name that was taken
            case [manner, school, *number] if manner in MANNERS.split() and school in SCHOOLS.split():
                return " ".join([_("{manner} {school}").format(manner=_(manner), school=_(school)), *number])
            case [name, *number] if name == SPARE_NAME:
                return " ".join([_(name), *number])
    return fighter.name
