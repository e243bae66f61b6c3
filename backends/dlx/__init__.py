"""Knuth's exact-cover file format."""
