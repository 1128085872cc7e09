"""What a word is worth. Qu counts as two letters."""

_CLASSIC = (0, 0, 0, 1, 1, 2, 3, 5, 11)


def classic_points(word: str) -> int:
    """Points in solo play and in `boggle --score`."""
    return _CLASSIC[min(len(word), len(_CLASSIC) - 1)]


def fibonacci_points(word: str) -> int:
    """Points in mboggle: 1 for three letters or four, then 2, 3, 5, 8 and so on without end."""
    points, following = 1, 2
    for _ in word[4:]:
        points, following = following, points + following
    return points
