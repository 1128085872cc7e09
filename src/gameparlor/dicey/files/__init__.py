"""A player's own files: names, scores, pictures and sounds."""
