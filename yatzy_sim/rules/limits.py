"""How large a game may be. The manual's page on rule files states these."""

MAX_BOXES = 32
MAX_ROLLS = 20
MAX_POINTS = 10_000
MAX_TOTAL = 3 * MAX_BOXES * MAX_POINTS
MAX_PLAYERS = 10
MAX_THRESHOLD = 1_000
MAX_NAME_LENGTH = 100
MAX_FILE_BYTES = 100_000
MAX_NESTING = 10
MAX_ALTERNATIVES = 50

# Of a rule card, whose own page states them.
MAX_CARD_RULES = 100
MAX_CARD_LINE = 10_000
