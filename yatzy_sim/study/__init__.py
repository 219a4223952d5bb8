"""The questions of strategy research: `simulate`, the exact `evaluate` and `odds`, and more."""
