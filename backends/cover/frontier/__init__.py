"""Counting by frontier states."""
