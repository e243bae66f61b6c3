"""Depth-first search for covers."""
