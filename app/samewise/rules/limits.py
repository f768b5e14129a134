"""How large rules and keys may be. Each limit is far above real use, and keeps any input quick to judge."""

MOST_CHARACTERS = 250_000
MOST_MARKS = 20_000
MOST_BRACKET_DEPTH = 20
MOST_DEPTH = 60
MOST_INCLUDES = 50
MOST_BOUND_NODES = 50_000
MOST_KEYS = 200
MOST_KEY_PARTS = 20
LARGEST_NUMBER = 999_999_999
