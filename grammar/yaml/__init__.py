"""Reads the YAML and JSON forms."""
