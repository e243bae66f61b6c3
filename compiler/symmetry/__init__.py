"""Finds symmetries, breaks them, and tells classes of solutions apart."""
