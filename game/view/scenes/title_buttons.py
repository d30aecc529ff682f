"""Where the title's buttons lead. It is apart so that the title can show before these are imported."""

from collections.abc import Callable

from game.client.last_party import LastParty
from game.view.app import App, Scene
from game.view.scenes.backdrop import Backdrop
from game.view.scenes.characters import CharacterScreen, own_character, usual_rules
from game.view.scenes.destination import Destination
from game.view.scenes.dojo import DojoScene
from game.view.scenes.help import Help
from game.view.scenes.join import Join, join
from game.view.scenes.preferences import Preferences
from game.view.scenes.replays import ReplayList
from game.view.scenes.setup import HostSetup, PlaySetup, play


def press(button: str | LastParty, app: App, backdrop: Backdrop) -> None:
    """A button goes by its English caption, or is the party to go back to."""
    screens: dict[str, Callable[[], Scene]] = {
        "Play setup": lambda: PlaySetup(app, backdrop),
        "Host": lambda: HostSetup(app, backdrop),
        "Join": lambda: Join(app),
        "Dojo": lambda: DojoScene(app, lambda: play(app)),
        "Editor": lambda: _editor(app),
        "Help": lambda: Help(app, usual_rules(), own_character(app)),
        "Replays": lambda: ReplayList(app),
        "Settings": lambda: Preferences(app),
        "Characters": lambda: CharacterScreen(app),
    }
    if isinstance(button, LastParty):
        join(app, Destination(name=button.name, invite=button.invite))
    elif button == "Play":
        play(app)
    else:
        app.push(screens[button]())


def _editor(app: App) -> Scene:
    from game.view.editor.scene import Editor  # its file locks are slow to import

    return Editor(app)
