"""The language server. Only server.py needs pygls."""
