"""Drawings of puzzles and solutions."""
