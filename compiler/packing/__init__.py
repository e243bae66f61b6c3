"""What can be worked out about pieces before any rule is lowered."""
