"""The `chances` of finishing first, from each card's distribution of points (`curves`)."""
