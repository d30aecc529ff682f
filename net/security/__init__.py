"""Whom to believe, and how often to listen: trust in certificates, and rate limits."""
