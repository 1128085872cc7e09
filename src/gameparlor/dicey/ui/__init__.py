"""Dicey's app: its keys, dialogs and screens."""
