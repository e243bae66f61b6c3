"""From a syntax tree to a Puzzle, and from a Puzzle to a model."""
