"""Shares a search among threads or machines."""
