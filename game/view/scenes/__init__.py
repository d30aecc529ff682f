"""The screens: every menu, and the match."""
