"""Keeps an invite's secret out of what is logged or quoted."""

import re

# An invite may have been broken into lines, so all that follows it goes too, up to a closing quote.
_CODE = re.compile(r"brawl://[^']*|[a-z2-7]{32,}(?:\s+[a-z2-7]+)?", re.IGNORECASE)


def without_invites(text: str) -> str:
    return _CODE.sub("[an invite]", text)
