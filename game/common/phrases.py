"""English text that the window translates when it shows it."""

Phrase = tuple[str, dict[str, object]]  # a template for `str.format`, and its values


def N_(message: str) -> str:
    """Marks a message for translation. Pass it through the view's `_` when it is shown."""
    return message
