"""Self-organizing maps for tables."""
