"""The automated approach's model for organisations. docs/automated-method.md describes it."""
