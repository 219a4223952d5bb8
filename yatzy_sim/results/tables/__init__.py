"""Tables of play: a run's games played again, with a row for each of their `turns` or `decisions`.

Each of the two is a `Table`, which makes arrays from the record of one batch of games. `building`
plays the batches on all cores, and joins their arrays in a frame or writes them to a file.
"""
