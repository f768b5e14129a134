"""Countries: a module for each one that Samewise knows well, and the names of them all.

To add a country, write a module like `australia` and add its `COUNTRY` to the list in `registry`.
"""

from samewise.standardise.countries.codes import alpha2, country_code, country_names

__all__ = ["alpha2", "country_code", "country_names"]
