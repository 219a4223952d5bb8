"""`regret`: where a bot gives points away.

`findings` adds up its mistakes, exactly or in a sample. `habits` sorts them into kinds, and
`by_rule` by the sentence of a rule card that made them. `differences` sorts the moves of one
bot against another's in the same way.
"""
