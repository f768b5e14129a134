"""Building a store, and keeping its clusters true as its records and decisions change."""
