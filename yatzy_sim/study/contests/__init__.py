"""Bots against each other: on the same dice in `compare`, and at a table in the others."""
