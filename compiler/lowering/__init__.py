"""Turns a Puzzle into a Model."""
