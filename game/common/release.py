"""Which release this is. A bundle or a bare checkout has no package metadata to ask."""

RELEASE = "0.2.0"
