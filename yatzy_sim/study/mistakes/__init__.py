"""Where a bot loses its points: `regret`, and the `habits` behind it."""
