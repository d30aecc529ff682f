"""Taking an invite out of what the player has typed or copied."""

from collections.abc import Callable

from game.client.invite import Invite, find_invite, invite_in
from game.view.app import App
from game.view.input import clipboard
from game.view.text.language import _
from game.view.text.sentences import translate_sentence
from net import Failure

ENTRY_LIMIT = 2000  # characters, for an invite and the chat round it


def take_invite(app: App, text: str, accept: Callable[[Invite], object], is_password: bool = False) -> bool:
    """Whether `text` was meant as an invite. A whole one goes to `accept`, and a damaged one is explained."""
    try:
        invite = find_invite(text) if is_password else invite_in(text)
    except Failure as failure:
        app.notices.add(translate_sentence(str(failure)))
        return True
    if invite:
        accept(invite)
    return bool(invite)


def paste_invite(app: App, accept: Callable[[Invite], object]) -> None:
    if not take_invite(app, clipboard.paste(), accept):
        app.notices.add(_("There is no invite on the clipboard. Copy the line that starts with brawl://"))
