"""Simplifications of a Model."""
