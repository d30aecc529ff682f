"""The authoritative server."""

import logging

log = logging.getLogger("brawl")
