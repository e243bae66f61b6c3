"""Turns a Puzzle into a model."""
