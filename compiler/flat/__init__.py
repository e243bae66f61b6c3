"""The flat model, which has no geometry, and the passes that simplify it."""
