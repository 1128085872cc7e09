"""Boggle and dice for the terminal."""

__version__ = "2.0.0"
