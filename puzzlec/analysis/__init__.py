"""Looks into a puzzle: likely slips, explanations and differences."""
