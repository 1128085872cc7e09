"""Boards, cubes and points, and what counts as a word."""
