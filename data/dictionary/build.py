"""Rebuilds the word lists in this folder from Debian's scowl, miscfiles and wordnet-base.

Usage: python build.py [OUTPUT_FOLDER]
"""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import wordnet

from gameparlor.boggle.words.definitions import stems

HERE = Path(__file__).parent
SCOWL = Path("/usr/share/dict/scowl")
WEB2 = Path("/usr/share/dict/web2")
STANDARD = ("english", "american", "british", "british_z")
USUAL_VARIANTS = ("variant_1", "variant_2", "british_variant_1")
EVERY = (*STANDARD, *USUAL_VARIANTS, "variant_3", "british_variant_2")
COMMON_SIZE, FAMILIAR_SIZE, LISTED_SIZE, ACCEPTED_SIZE = 40, 50, 70, 80
ENDINGS = (
    "s es d ed ing er ers y ier iest ily ery eries ish ishly ishness ism isms like dom hood less"
)
INSULT = re.compile(
    r"offensive (term|name|word|slang)|derogatory|disparaging term|vulgar|obscene|slur\b"
)
# A form with its own entry, such as `said`, points to a stem that is this many times as frequent.
STEM_FREQUENCY_RATIO = 10

type Senses = dict[str, dict[str, list[str]]]


def entries(path: Path) -> list[str]:
    """A source's lines, with their accents removed."""
    decomposed = unicodedata.normalize("NFD", path.read_text(encoding="utf-8"))
    return re.sub("[\u0300-\u036f]", "", decomposed).splitlines()


def playable(words: Iterable[str]) -> set[str]:
    return set(filter(re.compile("[a-z]{3,}").fullmatch, words))


def scowl(spellings: Iterable[str], kind: str, size: int) -> list[str]:
    return [
        entry
        for spelling in spellings
        for path in SCOWL.glob(f"{spelling}-{kind}.*")
        if int(path.suffix[1:]) <= size
        for entry in entries(path)
    ]


def own(name: str) -> str:
    return re.sub("#.*", "", (HERE / name).read_text())


def doubtful(words: set[str]) -> set[str]:
    """Those that are spelled like a name, or like a contraction without its apostrophe."""
    names = scowl(EVERY, "upper", LISTED_SIZE) + scowl(EVERY, "proper-names", LISTED_SIZE)
    contractions = scowl(EVERY, "contractions", 60)
    contractions += (
        f"{word}'s" for word in ("that", "what", "there", "here", "where", "who", "she")
    )
    plain_names = {name.lower() for name in names if name.istitle()}
    return words & (plain_names | {entry.replace("'", "").lower() for entry in contractions})


def never_shown(words: set[str], well_known: set[str]) -> set[str]:
    """What the patterns match, and its derived forms unless those are words in their own right."""
    offensive, innocent = map(str.split, own("offensive.patterns").split("[innocent]"))
    hidden = set(filter(re.compile("|".join(offensive)).fullmatch, words))
    bases = {base for word in hidden for base in (word, word + word[-1], word.removesuffix("e"))}
    hidden |= (words - well_known) & {base + ending for base in bases for ending in ENDINGS.split()}
    return hidden - set(filter(re.compile("|".join(innocent)).fullmatch, hidden))


def is_far_fetched(word: str, senses: Senses) -> bool:
    """Such as `viced`: SCOWL has a verb's endings on many words that are seldom verbs."""
    if word in senses or not word.endswith(("ed", "ing")):
        return False
    parts = {part for stem, _ in stems(word) for part in senses.get(stem, ())}
    return bool(parts) and "v." not in parts


def list_inflected_stems(form: str, senses: Senses) -> list[tuple[str, str]]:
    """List each (stem, part of speech) of which `form` is a regular -s, -ed or -ing form."""
    candidates = [(stem, part) for stem, part in stems(form) if part in senses.get(stem, ())]
    if form.endswith(("ed", "ing")) and not form.endswith("eed"):
        return candidates[:1]  # `sited` is from `site`, although `sit` is more frequent
    return [
        (stem, part)
        for stem, part in candidates
        if form in (f"{stem}s", f"{stem.removesuffix('y')}ies")
        or (form == f"{stem}es" and stem.endswith(("s", "x", "z", "ch", "sh", "o")))
    ]


def find_usual_stem(
    form: str, candidates: list[tuple[str, str]], senses: Senses, counts: Counter[tuple[str, str]]
) -> tuple[str, str] | None:
    """Return the most frequent of `candidates`, if `define` would give a rarer sense of `form`."""
    usual = max(candidates, key=counts.__getitem__)
    if form in senses:
        own_count = sum(counts[form, part] for part in senses[form])
        return usual if counts[usual] >= STEM_FREQUENCY_RATIO * (own_count + 1) else None
    default = next((pair for pair in stems(form) if pair[1] in senses.get(pair[0], ())), usual)
    return usual if counts[usual] > 2 * counts[default] else None  # a near tie is noise


def definitions(senses: Senses, accepted: set[str], hidden: set[str]) -> list[str]:
    """A line for each stem, with a gloss for each part of speech; or one that points to a stem."""

    def is_fit(gloss: str) -> bool:
        return hidden.isdisjoint(re.findall("[a-z]+", gloss.lower())) and not INSULT.search(gloss)

    counts, lines = wordnet.counts(), {}
    wanted = (accepted | {stem for word in accepted for stem, _ in stems(word)}) - hidden
    irregular = wordnet.irregular_forms()
    for word in senses.keys() & (wanted | {stem for stem, _ in irregular.values()} - hidden):
        usual_first = sorted(senses[word], key=lambda part: -counts[word, part])
        glosses = ((part, next(filter(is_fit, senses[word][part]), "")) for part in usual_first)
        if line := "\t".join(f"{part} {gloss}" for part, gloss in glosses if gloss):
            lines[word] = line
    for form, (stem, part) in irregular.items():
        is_met = any(counts[form, one] for one in wordnet.PARTS.values())
        if form in wanted and stem in lines and not (is_met and form in lines):
            lines[form] = f">{stem} {part}"
    glossed = {word for word, line in lines.items() if not line.startswith(">")}
    preferred = {}
    for form in accepted - hidden:
        candidates = [irregular[form]] if form in irregular else []
        candidates += list_inflected_stems(form, senses)
        candidates = [(stem, part) for stem, part in candidates if stem in glossed]
        if candidates and (usual := find_usual_stem(form, candidates, senses, counts)):
            preferred[form] = ">{} {}".format(*usual)
    preferred |= (line.split(" ", 1) for line in own("small.glosses").split("\n") if line)
    # A word's own glosses follow the preferred one, for its forms: `roses`, `cans`.
    for word, first in preferred.items():
        lines[word] = f"{first}\t{lines[word]}" if word in glossed else first
    return [f"{word}\t{line}" for word, line in lines.items() if re.fullmatch("[a-z]+", word)]


def build(folder: Path) -> None:
    senses, counts = wordnet.senses(), wordnet.counts()
    added_common, added = (set(part.split()) for part in own("added.words").split("[listed]"))
    added_common.remove("[common]")
    added |= added_common

    listed = playable(scowl(STANDARD + USUAL_VARIANTS, "words", LISTED_SIZE)) | added
    sure = playable(scowl(EVERY, "words", LISTED_SIZE)) | added
    obscure = playable(scowl(EVERY, "words", ACCEPTED_SIZE) + entries(WEB2)) - sure
    to_the_vote = doubtful(obscure) | playable(scowl(EVERY, "abbreviations", 95)) - sure - obscure
    accepted = sure | obscure - to_the_vote

    met = {word for word, _ in counts}
    familiar = playable(scowl(STANDARD, "words", FAMILIAR_SIZE)) & met
    common = playable(scowl(STANDARD, "words", COMMON_SIZE)) | familiar
    common = {word for word in common if not is_far_fetched(word, senses)} | added_common
    hidden = never_shown(sure | obscure, common)
    lists = {
        "accepted": accepted,
        "listed": listed - hidden,
        "common": common - hidden,
        "never-shown": hidden,
        "to-the-vote": to_the_vote,
        "definitions": definitions(senses, accepted, hidden),
    }
    for name, lines in lists.items():
        (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in sorted(lines)))


if __name__ == "__main__":
    build(Path(sys.argv[1]) if len(sys.argv) > 1 else HERE)
