"""Drives the engines: counts, listings, optima."""
