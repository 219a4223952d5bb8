"""Batches of games that show their next decision and step with a move; `turn`; the dice."""
