"""These are the limits on the size of rules and keys.

Each limit is far above real use. Together they keep any input quick to parse and check.
"""

# The size of a ruleset's text, together with the files that it includes.
MOST_CHARACTERS = 250_000
MOST_MARKS = 10_000  # Operators, dots and brackets.
MOST_INCLUDES = 50

# How deep parentheses and "!" nest within one statement.
MOST_BRACKET_DEPTH = 20
# How deep a rule nests once its references are followed.
MOST_DEPTH = 60

# The definitions that share one rule name, over all levels and groups.
MOST_DEFINITIONS_OF_A_RULE = 100
# The nodes visited while rules are bound to the groups of the data.
MOST_BOUND_NODES = 50_000

MOST_KEYS = 200
MOST_KEY_PARTS = 20

# The largest whole number that rules, keys or scenarios may hold.
LARGEST_NUMBER = 999_999_999
