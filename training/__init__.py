"""Builds hogtrack's models from labelled footage. Run it as `python -m training`."""
