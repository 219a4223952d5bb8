"""The `chances` of finishing first, from `curves` of the points to come on every card."""
