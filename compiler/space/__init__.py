"""Grids, shapes and pieces."""
