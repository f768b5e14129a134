"""Guesses a source's tags and country, from its headers and a sample of its values."""

from samewise.sources.guessing.country import guess_country
from samewise.sources.guessing.ids import IdProblems, id_problems
from samewise.sources.guessing.tags import guess_tags

__all__ = ["IdProblems", "guess_country", "guess_tags", "id_problems"]
