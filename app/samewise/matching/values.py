"""This is the former home of `samewise.rules.comparators.values`."""

from samewise.rules.comparators.values import Values as Values
from samewise.rules.comparators.values import words as words
