"""From the moments of a followed golfer to swings: spotting, events, and the finished result."""
