"""`simulate`: split the work, run it here or elsewhere, merge it and checkpoint it."""
