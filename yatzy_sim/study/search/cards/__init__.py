"""`search_card`: the best rule card that a local search finds."""
