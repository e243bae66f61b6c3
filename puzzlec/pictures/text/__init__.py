"""Drawings for the terminal."""
