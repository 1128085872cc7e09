"""Dicey's screens."""
