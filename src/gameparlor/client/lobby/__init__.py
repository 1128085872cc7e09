"""The lobby: one live screen across all the games."""
