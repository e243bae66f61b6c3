"""Searches that outlive a process or span machines."""
