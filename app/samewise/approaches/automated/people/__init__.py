"""The automated model for people. `learning` runs the steps, and `judge` applies the result."""
