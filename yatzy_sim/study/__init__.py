"""The questions of strategy research: `simulate`, the exact `evaluate` and `odds`, and more.

`precision` decides when `simulate` and `compare` have played enough.
"""
