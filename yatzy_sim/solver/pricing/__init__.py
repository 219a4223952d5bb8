"""The regret of moves against optimal play: one by one in `prices`, added up in `mistakes`."""
