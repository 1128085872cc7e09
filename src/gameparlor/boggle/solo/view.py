"""The solo game's screen."""

from collections.abc import Collection, Sequence

from gameparlor.boggle.rules.board import Path, spell_out
from gameparlor.boggle.rules.variant import Reuse, Variant
from gameparlor.boggle.solo.goal import Goal
from gameparlor.boggle.solo.modes import NEW_ROUND, QUIT, RESUME, START, TIP
from gameparlor.boggle.solo.sitting import Phase, Sitting, Tally
from gameparlor.boggle.ui.entry import path_so_far
from gameparlor.boggle.ui.header import draw_header, draw_last_call, is_last_call
from gameparlor.boggle.ui.layout import lay_out
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, BAD, BOLD, FAINT, GOOD, NOTE, Line
from gameparlor.ui.text import counted, tabulate, wrap

RULES = """\
Make words from cubes that touch, corners included.
Qu counts as two letters. The clock stands still while you read.

  Letters   3  4  5  6  7  8 or more
  Points    1  1  2  3  5  11"""
BAR = 14

_REUSE = {
    Reuse.NEVER: "no cube twice",
    Reuse.LATER: "a cube again, but not twice running",
    Reuse.ALWAYS: "any cube again, even twice running",
}
_PROMPTS = {
    Phase.WAITING: f"Press {START.key} to start.",
    Phase.PAUSED: f"Paused. Press {RESUME.key} to go on.",
    Phase.OVER: f"Press {NEW_ROUND.key} for another round, or {QUIT.key} to quit.",
}


def draw(canvas: Canvas, sitting: Sitting, notice: Line) -> None:
    board, phase, entry = sitting.deal.board, sitting.phase, sitting.entry
    over, hidden = phase is Phase.OVER, phase in (Phase.WAITING, Phase.PAUSED)
    left = sitting.seconds_left if phase is Phase.PLAYING and sitting.seconds else None
    number = len(sitting.rounds) if over else len(sitting.rounds) + 1
    details = f"round {number}" + ("" if sitting.seconds else " · untimed")
    draw_header(canvas, "boggle", details, left, sitting.seconds or 0, sitting.praise)

    path = path_so_far(board, sitting.pager.word) if over else entry.path
    tray = sitting.tray.draw(
        canvas,
        board.variant,
        "" if hidden else board.letters,
        path,
        numbered=over or board.reuse is not Reuse.NEVER,
        challenge=sitting.deal.challenge,
        alarm=is_last_call(left),
    )
    layout = canvas.panel(lay_out, tray, not over)
    side = Rect(layout.side.x + 1, 2, layout.side.width - 1, layout.side.height - 1)
    if over:
        route = _route(board.letters, sitting.pager.word, path) if sitting.pager.word else []
        canvas.lines(
            side,
            [*_progress(sitting.goal, entry.words, sitting.hints), [], *_scores(sitting), *route],
        )
        sitting.pager.draw(canvas, layout.words)
        notice = notice or sitting.pager.meaning()
    else:
        canvas.panel(_draw_standing, side, sitting.goal, entry.words, sitting.hints, board.variant)
        if not hidden:
            entry.draw_words(canvas, layout.words)
            hint: Line = [("hint: ", FAINT), (sitting.hint, NOTE)] if sitting.hint else []
            tip: Line = [(TIP, NOTE)] if sitting.is_new else []
            cheer = [] if hint else entry.cheer(canvas)
            notice = cheer or notice or hint or tip
    canvas.put(1, layout.notice_y, *notice, right=canvas.width - 1)
    _draw_prompt(canvas, layout.notice_y + 1, sitting, left)


def _draw_prompt(canvas: Canvas, y: int, sitting: Sitting, left: float | None) -> None:
    if sitting.pager.finding:
        sitting.pager.draw_prompt(canvas, y)
    elif sitting.phase is Phase.WAITING and sitting.deal.found:
        canvas.put(1, y, (f"Press {START.key} to go on with the board that you left.", ACCENT))
    elif sitting.phase in _PROMPTS:
        canvas.put(1, y, (_PROMPTS[sitting.phase], ACCENT))
    else:
        if sitting.phase is Phase.FINISHING:
            canvas.redraw_after(max(0, sitting.seconds_left))
        sitting.entry.draw_prompt(canvas, y)
        if left and is_last_call(left):
            draw_last_call(canvas, y, left)


def _progress(goal: Goal, found: Collection[str], hints: int) -> list[Line]:
    progress = goal.progress(found)
    rank, ahead = goal.rank(progress)
    filled = min(BAR, BAR * progress // (goal.words or 1))
    bar = ("█" * filled, GOOD), ("░" * (BAR - filled), FAINT)
    remarks = [f"{ahead[1]} more to {ahead[0]}"] if ahead else []
    remarks += [counted(hints, "hint")] if hints else []
    return [
        [*bar, f" {progress} of {counted(goal.words, 'common word')}"],
        [(rank, GOOD), ("".join(f" · {remark}" for remark in remarks), FAINT)],
    ]


def _draw_standing(
    canvas: Canvas, area: Rect, goal: Goal, found: Collection[str], hints: int, variant: Variant
) -> None:
    words, points = Tally.of(found)
    left = goal.left_by_length(found)
    rows = [["letters", *(str(length) for length, _ in left)], ["left", *(str(n) for _, n in left)]]
    lengths, counts = tabulate(rows, "<" + ">" * len(left))
    rules = f"{variant.shortest} letters or more, {_REUSE[variant.reuse]}"
    lines: list[Line] = [[(f"{counted(words, 'word')}, {counted(points, 'point')}", BOLD)]]
    lines += [*_progress(goal, found, hints), [], [(lengths, FAINT)], [counts], []]
    canvas.lines(area, lines + [[(line, FAINT)] for line in wrap(rules, area.width)])


def _scores(sitting: Sitting) -> list[Line]:
    def row(title: str, rounds: Sequence[tuple[Tally, Tally]]) -> list[str]:
        found, there = (Tally(*map(sum, zip(*t, strict=True))) for t in zip(*rounds, strict=True))
        share = f"{found.words / (there.words or 1):.1%}"
        return [title, f"{found.words}/{there.words}", share, f"{found.points}/{there.points}"]

    rows = [
        ["", "words", "", "points"],
        row("This round", sitting.rounds[-1:]),
        row(f"In {counted(len(sitting.rounds), 'round')}", sitting.rounds),
    ]
    heading, last, all_rounds = tabulate(rows, "<>>>")
    return [[(heading, FAINT)], [(last, BOLD)], [all_rounds]]


def _route(letters: str, word: str, path: Path | None) -> list[Line]:
    """Reused cubes in full, as a cube has room for only a few of its numbers."""
    if not path:
        return [[(f'"{word}" is not on the board', BAD)]]
    lines: list[Line] = []
    for cube in dict.fromkeys(path):
        if path.count(cube) > 1:
            steps = ", ".join(str(step) for step, at in enumerate(path, 1) if at == cube)
            lines.append([(spell_out(letters[cube]).title(), NOTE), f" is used at steps {steps}"])
    return lines
