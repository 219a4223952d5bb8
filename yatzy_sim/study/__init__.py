"""The questions of strategy research. `evaluate` and `odds` are exact; the folders have others."""
