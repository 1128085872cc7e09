"""Puzzles as a page to print: a sheet for each, and then the answers."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from gameparlor.boggle.puzzles.layout import remove_joiners
from gameparlor.boggle.rules.board import Board, spell_out
from gameparlor.boggle.rules.variant import Reuse
from gameparlor.boggle.words import dictionary

LINES = 45  # to write words on

_STYLE = """
@page { margin: 18mm }
body { font: 11pt/1.4 Georgia, serif; color: #000; max-width: 175mm; margin: auto }
.sheet { break-after: page; padding-top: 4mm }
h1, h2 { font-family: Helvetica, Arial, sans-serif }
h1 span { float: right; font: 11pt/3 Georgia, serif }
table { border-spacing: 2mm; font: bold 26pt Helvetica, Arial, sans-serif; margin: 6mm auto }
td { width: 15mm; height: 15mm; border: 0.5mm solid; border-radius: 2.5mm; text-align: center }
.lines { display: grid; grid-template-columns: repeat(3, 1fr); column-gap: 8mm }
.lines div { height: 7mm; border-bottom: 0.2mm solid #777 }
.key { break-inside: avoid; display: flow-root; margin-bottom: 5mm }
.key table { float: left; font-size: 10pt; border-spacing: 0.6mm; margin: 0 6mm 2mm 0 }
.key td { width: 5mm; height: 5mm; border-width: 0.2mm; border-radius: 1mm }
.key p { margin: 0 0 1mm; font-size: 10pt }
.rare { color: #555; font-style: italic }
"""


def page(boards: Sequence[Board], keys: Iterable[list[str]], asked: Sequence[str]) -> Iterator[str]:
    variant = boards[0].variant
    language = variant.language
    hidden = {language.fold(remove_joiners(word)) for word in asked}
    reuse = "Use a cube only once in a word." if variant.reuse is Reuse.NEVER else ""
    yield '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n<title>Word puzzles</title>\n'
    yield f"<style>{_STYLE}</style>\n"
    answers = []
    for number, (board, words) in enumerate(zip(boards, keys, strict=True), 1):
        common, rare = dictionary.by_commonness(words, language)
        yield f"""<section class="sheet">
<h1>Puzzle {number} <span>Name ____________________</span></h1>
<p>Make words of {variant.shortest} letters or more from cubes that touch, corners included. {reuse}
There are {len(common)} {"everyday " if rare else ""}words to find.</p>
{_grid(board)}
<div class="lines">{"<div></div>" * LINES}</div>
</section>\n"""
        answers.append(_key(number, board, words, set(rare) - hidden, hidden))
    yield "<h1>Answers</h1>\n"
    yield "<p>Rarer words are in italics, and any that were asked for in bold.</p>\n"
    yield from answers
    yield "</html>\n"


def _grid(board: Board) -> str:
    cells = [f"<td>{escape(spell_out(letter).title())}</td>" for letter in board.letters]
    step = board.variant.columns
    rows = (f"<tr>{''.join(cells[at : at + step])}</tr>" for at in range(0, len(cells), step))
    return f"<table>{''.join(rows)}</table>"


def _key(number: int, board: Board, words: list[str], rare: set[str], asked: set[str]) -> str:
    fold = board.variant.language.fold

    def marked(word: str) -> str:
        if fold(word) in asked:
            return f"<b>{escape(word)}</b>"
        return f'<span class="rare">{escape(word)}</span>' if word in rare else escape(word)

    longest_first = sorted(words, key=lambda word: -len(fold(word)))
    paragraphs = (
        f"<p><b>{length}:</b> {', '.join(map(marked, group))}</p>"
        for length, group in groupby(longest_first, lambda word: len(fold(word)))
    )
    body = _grid(board) + "".join(paragraphs)
    return f'<section class="key"><h2>Puzzle {number}</h2>{body}</section>\n'
