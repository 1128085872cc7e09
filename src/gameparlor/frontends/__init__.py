"""Where sessions meet terminals: the only code that touches blessed, or a terminal."""
