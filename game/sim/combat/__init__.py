"""Attacks, lag compensation, and the effects that a fighter can be under."""
