"""How a `ScalarBot` makes one decision:

1. `policy.play.play_alone` takes the next `Decision` from the games, with a row for each game.
2. `ScalarPolicy` looks every row up in the `DecisionTree`, the cache of earlier answers.
3. For a missing row, `ScalarCaller` builds a `ScalarTurn` and calls `keep` or `choose`.
4. The turn logs each field and each box that the bot reads (see `game.reads`).
5. The tree stores the move under those values, so any game that agrees in them gets it too.
6. `play_alone` makes the moves. After the batch, `policy.contract` asks about a sample again.
"""
