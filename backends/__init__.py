"""Engines and file formats. They see a Model, never geometry."""
