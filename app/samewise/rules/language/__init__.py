"""The rule language: from rule text, through a checked syntax tree, to a plan that can be run."""
