"""Finding golfers, and holding each steady on a stage of fixed size."""
