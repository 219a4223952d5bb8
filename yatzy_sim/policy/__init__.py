"""Bots, and how a run gets their moves.

`base` has the classes that users subclass, and `definition/` makes each subclass a dataclass that
can be copied, compared and varied. A run wraps a bot in a `PreparedBot`, and `play` steps a batch
of games with its moves.

The moves come from a `Policy`. It first looks in the `MoveTable`, which caches the bot's answers by
what the bot read to give them. For the rest it uses a `Caller`, which builds `turn`, calls the bot
and checks the answer. `contract` asks a sample again, to catch a bot that is not deterministic.

| Kind of bot | Where |
| --- | --- |
| `Bot` | `batch_policy` and `caller` |
| `ScalarBot` | `scalar/`, whose `__init__.py` follows one decision from end to end |
| `Planner` | `planning/` |
| `Player` | `players/`. It has no policy and no table |
"""
