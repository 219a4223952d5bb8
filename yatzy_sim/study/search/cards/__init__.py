"""`search_card`: the best rule card that a local search finds.

In each round of `search`, the card plays a `sample` of games, with a price for every move that it
could have made. The `editor` then changes its rules, and the `scorer` tells what a change saves.
The prices allow for the `forecast` of what the card will lose later.
"""
