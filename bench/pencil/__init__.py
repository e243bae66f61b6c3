"""Times puzzlec beside noqx on published pencil puzzles, and checks the answers."""
