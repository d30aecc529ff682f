"""Keeps an invite's secret out of what is logged or quoted."""

import re

_CODE = re.compile(r"brawl://\S*|[a-z2-7]{64,}", re.IGNORECASE)


def without_invites(text: str) -> str:
    return _CODE.sub("[an invite]", text)
