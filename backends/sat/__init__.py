"""The SAT engine."""
