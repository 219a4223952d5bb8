"""Look for a better bot: by its parameters, by learning, or among rule cards."""
