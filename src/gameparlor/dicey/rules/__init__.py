"""Dice, boxes and cards, as a library."""
