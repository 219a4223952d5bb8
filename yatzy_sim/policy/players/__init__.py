"""A `Player` plays `one_at_a_time`, and each game with one of its `fresh_copies`."""
