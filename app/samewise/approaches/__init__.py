"""The ways to say what a match is. Each is a package, and is listed in the registry."""
