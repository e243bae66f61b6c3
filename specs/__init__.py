"""The gallery, and the libraries that `import` finds."""
