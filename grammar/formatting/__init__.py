"""Writes specs in their canonical layout."""
