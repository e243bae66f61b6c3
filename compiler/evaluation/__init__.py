"""Runs a spec's statements to make a Puzzle."""
