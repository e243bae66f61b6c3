"""Rewrites a spec in another form, and imports BurrTools files."""
