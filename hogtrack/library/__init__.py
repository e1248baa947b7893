"""Swings to compare with: the tour swings that come with hogtrack, and the user's own."""
