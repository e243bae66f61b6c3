"""Counts loops, paths and connected sets by states that hold a partition, without listing them."""
