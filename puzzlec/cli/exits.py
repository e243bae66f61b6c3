"""Exit codes."""

DONE = 0
FAILED = 1  # no valid solution, or a failed test or check
BAD_INPUT = 2
TIMED_OUT = 3
INTERRUPTED = 130
