"""The panels that explain why two records are together or apart."""
