"""Dicey: five coloured dice, fifteen boxes and a doubler."""
