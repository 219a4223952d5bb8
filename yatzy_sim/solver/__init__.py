"""Exact answers, by dynamic programming over cards.

`one_turn` finds the best play of one turn, given what each way of ending it is worth (`outcomes`).
It works on eight cards at once, with the vectors of `simd`. `backward` does that for every card,
from the last turn to the first. That fills a table with a row for each card, in the order of
`layout`; a card of columns has `column_solver` and `column_layout` instead. `plans` gives the moves
of a turn for any estimate of the next cards. `table_cache` keeps tables in memory and on disk, and
`values` gets the one that a call needs. `solution` is what users see, with `advice`, `bonus` and
`frame`; `one_box` serves `odds`.

Three folders build on the table: `forward/` gives exact distributions, `pricing/` what a move
loses, and `winning/` the chance of finishing first. For advice and prices, a `judge` may be a
planner in place of the table.
"""
