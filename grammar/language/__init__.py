"""Reads the puzzle language."""
