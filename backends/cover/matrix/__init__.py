"""The exact-cover matrix, and the way to it from a flat model."""
