"""Engines and file formats. They see a model, never geometry."""
