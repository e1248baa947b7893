"""One sheet of what the tracker saw in one frame."""
