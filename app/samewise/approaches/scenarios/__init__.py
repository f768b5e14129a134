"""The entity-based and custom approaches, which score a pair by the best of some scenarios."""
