"""Turns puzz.link addresses and `.non` files into specs. The genres' rules are in the libraries."""
