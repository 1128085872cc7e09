"""Dicey on the server: the table, what it keeps, and its computer players."""
