"""Pages that work offline: one for each swing, and an index with each golfer's history."""
