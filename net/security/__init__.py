"""Certificate verification and rate limits."""
