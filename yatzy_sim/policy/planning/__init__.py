"""Planners, which play each turn exactly against an estimate of the cards that can follow.

`planner` has the classes, and `policy` caches a whole turn's moves for each card. `overrides` calls
a user's `allowed` and `box_values`.
"""
