"""Lists the spellings that fold to a word: `dias` may stand for `días`, and `tuer` for `Tür`."""

from functools import cache

from gameparlor.boggle.rules.language import Language

# The number of spellings is exponential in a word's length, so only the likeliest are listed.
MAX_SPELLINGS = 64


def list_spellings(word: str, language: Language) -> list[str]:
    """Return up to `MAX_SPELLINGS` spellings of the folded `word`, by increasing cost.

    Each accented letter costs its rank in `language.accents`, so `word` itself is first.
    """
    # For each index, the cheapest (cost, spelling) pairs of `word[:index]`.
    prefixes = [[(0, "")]]
    for end, letter in enumerate(word, 1):
        candidates = [(cost, prefix + letter) for cost, prefix in prefixes[-1]]
        for rank, accented, folded in _get_substitutions(language):
            if word.endswith(folded, 0, end):
                stems = prefixes[end - len(folded)]
                candidates += [(cost + rank, prefix + accented) for cost, prefix in stems]
        prefixes.append(sorted(candidates)[:MAX_SPELLINGS])
    spellings = [spelling for _, spelling in prefixes[-1]]
    if language.capitalised:
        spellings = [cased for lower in spellings for cased in (lower, lower.capitalize())]
    return spellings[:MAX_SPELLINGS]


@cache
def _get_substitutions(language: Language) -> list[tuple[int, str, str]]:
    return [
        (rank, accented, language.fold(accented))
        for rank, accented in enumerate(language.accents, 1)
    ]
