"""Perfect solitaire play, and advice drawn from it."""
