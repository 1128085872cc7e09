"""Expands an aspell dictionary's stems and affix rules into a list of inflected words.

Nothing is cached on disk: it takes under a second, and a service may have nowhere to write.
"""

import os
from collections.abc import Iterator
from subprocess import DEVNULL, PIPE, Popen

from gameparlor.boggle.rules.language import Language
from gameparlor.boggle.words.reader import BLOCK, fold_entries
from gameparlor.boggle.words.wordlist import WordList
from gameparlor.errors import ParlorError, describe


def load_aspell_words(language: Language) -> WordList:
    """Load every form of every stem, except names and abbreviations.

    The format is known, so this bypasses `Reader`, which would take three times as long.
    """
    words = WordList((), language.code)
    try:
        for text in _read_expansion(language):
            if not language.capitalised and text != text.lower():
                text = " ".join(filter(str.islower, text.split()))
            folded, spelled = fold_entries([text.strip().replace(" ", "\n")], language)
            words.blocks.append((f"\n{folded}\n", f"\n{spelled}\n"))
    except OSError as error:
        raise ParlorError(f"cannot run aspell: {describe(error)}") from None
    return words


def _read_expansion(language: Language) -> Iterator[str]:
    """Yield the output of `aspell dump master | aspell expand`, in blocks of whole lines."""
    aspell = ["aspell", f"--lang={language.aspell_dictionary}", "--encoding=utf-8"]
    # The user's own aspell configuration must not change the list.
    env = os.environ | {"ASPELL_CONF": f"home-dir {os.devnull}"}
    with (
        Popen([*aspell, "dump", "master"], stdout=PIPE, stderr=DEVNULL, env=env) as dump,
        Popen(
            [*aspell, "expand"], stdin=dump.stdout, stdout=PIPE, stderr=DEVNULL, env=env
        ) as expand,
    ):
        assert expand.stdout
        while block := expand.stdout.read(BLOCK) + expand.stdout.readline():
            yield block.decode(errors="replace")
    for command, process in (("dump master", dump), ("expand", expand)):
        if process.returncode:
            raise ParlorError(
                f"`{' '.join(aspell)} {command}` exited with status {process.returncode}"
            )
