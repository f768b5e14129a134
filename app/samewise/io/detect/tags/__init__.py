"""Guesses a source's tags and country, from its headers and a sample of its values."""

from samewise.io.detect.tags.country import guess_country
from samewise.io.detect.tags.guessing import guess_tags
from samewise.io.detect.tags.ids import IdProblems, id_problems

__all__ = ["IdProblems", "guess_country", "guess_tags", "id_problems"]
