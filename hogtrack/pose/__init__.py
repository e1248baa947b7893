"""The body pose: estimated, imported and refined."""
