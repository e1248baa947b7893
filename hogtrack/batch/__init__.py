"""Many clips in one run: finding them, giving each a folder, running them in parallel and resuming."""
