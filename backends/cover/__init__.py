"""The exact-cover engine."""
