"""Boggle for one, with no server."""
