"""What runs produce.

A `result` has three parts: the `run`, which decides how its games go; a `tally`, which is what they
add up to; and perhaps its `kept_games`. Anything finer comes from `replays` of those games, and
the `tables` of their turns and decisions. A `checkpoint` keeps a result while its run goes on.
"""
