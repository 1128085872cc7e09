"""The terminal that this process was started from."""
