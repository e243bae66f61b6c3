"""What every layer uses: files, diagnostics, limits and arrays."""
