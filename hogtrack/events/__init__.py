"""Swing events from geometry alone."""
