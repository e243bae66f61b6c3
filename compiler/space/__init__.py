"""Grids, shapes and pieces, and the space that they lie in."""
