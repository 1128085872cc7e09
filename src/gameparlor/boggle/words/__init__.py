"""Word lists: the reader, the bundled dictionary and the host's spell checker."""
