"""Text to syntax tree, for the language and for YAML."""
