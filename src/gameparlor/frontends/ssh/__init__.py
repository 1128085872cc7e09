"""The SSH door: it runs the same apps as a local terminal, for many visitors in one process."""
