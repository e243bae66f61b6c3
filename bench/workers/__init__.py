"""Programs that the harness runs, each time in a fresh process."""
