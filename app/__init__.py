"""A compiler and fast solver for packing and logic puzzles."""
