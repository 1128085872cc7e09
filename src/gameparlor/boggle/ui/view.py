"""mboggle's screen."""

from gameparlor.boggle.messages import Status
from gameparlor.boggle.rules.multiplayer import Phase
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.ui import summary
from gameparlor.boggle.ui.ballot import BallotView
from gameparlor.boggle.ui.entry import path_so_far
from gameparlor.boggle.ui.header import draw_header, draw_last_call, is_last_call
from gameparlor.boggle.ui.layout import Layout, lay_out
from gameparlor.boggle.ui.model import Model
from gameparlor.boggle.ui.modes import ABSTAIN, AS_BEFORE, NO, PASS, PLAY, PLAY_ON, QUIT, TIP, YES
from gameparlor.boggle.ui.players import draw_counts, draw_players
from gameparlor.client.chat import Chat, ChatLog
from gameparlor.client.table_app import BOT_TIP
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, FAINT, NOTE, PLAIN, Line
from gameparlor.ui.text import counted, cut, width_of, wrap
from gameparlor.ui.widgets import whole_seconds

RULES = """\
Make words from cubes that touch, corners included, with no cube
used twice. Qu counts as two letters. A word that two players find
scores for neither. A word that no dictionary knows goes to the
other players' vote.

  Letters   3  4  5  6  7  8   9  10  11  12  and so on
  Points    1  1  2  3  5  8  13  21  34  55"""
TITLE_WIDTH, CLOCK_WIDTH = 38, 18  # columns that the header reserves for each


def draw(canvas: Canvas, model: Model, chat: Chat, notice: Line, now: float) -> None:
    view = model.view
    left = None if model.deadline is None else model.deadline - now
    clock = left if view.phase is Phase.PLAYING else None
    is_over = view.phase is Phase.INVITING
    headline = summary.headline(model, canvas.width - TITLE_WIDTH) if is_over else ""
    details = _details(model, canvas.width - max(width_of(headline), CLOCK_WIDTH) - 13)
    draw_header(canvas, "mboggle", details, clock, view.rules.seconds, headline)

    layout = canvas.panel(lay_out, draw_tray(canvas, model, clock), model.typing)
    side = layout.side
    room = side._replace(height=min(side.height, 20))
    free_y = canvas.panel(draw_players, room, view, model.me)
    if view.phase in (Phase.PLAYING, Phase.FINISHING):
        counts = model.counts
        if model.entry and model.typing:
            counts = {**counts, model.me: len(model.entry.words)}
        canvas.panel(draw_counts, side.x, free_y, view, counts)
        free_y += 1
    elif is_over and (reasons := summary.reasons(model)[: max(0, side.bottom - free_y)]):
        free_y += side.bottom - free_y > len(reasons)
        canvas.lines(side._replace(y=free_y), reasons)
        free_y += len(reasons)
    _draw_words(canvas, canvas.panel(_draw_chat, layout, free_y, chat.log), model)
    draw_foot(canvas, layout.notice_y, model, chat, notice, left)


def draw_tray(canvas: Canvas, model: Model, clock: float | None) -> Rect:
    view, entry, shown = model.view, model.entry, model.board
    if entry and not shown and not model.between_rounds:
        path, alarm = entry.path if model.typing else None, is_last_call(clock)
        return model.tray.draw(canvas, entry.board.variant, entry.board.letters, path, alarm=alarm)
    if not shown:
        return model.tray.draw(canvas, view.rules.variant, "")
    word = model.ballot.word if model.ballot else model.pager.word
    path = path_so_far(shown, word) if word else None
    return model.tray.draw(canvas, shown.variant, shown.letters, path, numbered=True)


def draw_foot(
    canvas: Canvas, y: int, model: Model, chat: Chat, notice: Line, left: float | None
) -> None:
    if model.typing and model.entry:
        notice = notice or model.entry.cheer(canvas) or ([(TIP, NOTE)] if model.is_new else [])
    else:
        notice = notice or model.pager.meaning()
    if notice:
        canvas.put(1, y, *notice, right=canvas.width - 1)
    if chat.typing:
        chat.draw_field(canvas, Rect(1, y + 1, canvas.width - 2))
        return
    _draw_prompt(canvas, y + 1, model, left)
    if model.view.phase is Phase.PLAYING and left and is_last_call(left):
        draw_last_call(canvas, y + 1, left)


def _details(model: Model, width: int) -> str:
    """The table's name is truncated to fit `width`."""
    view, parts = model.view, []
    if view.rules.rounds > 1:
        number = view.series_played + (0 if model.between_rounds else 1)
        parts.append(
            f"round {number} of {view.rules.rounds}" if number else f"{view.rules.rounds} rounds"
        )
    elif view.round:
        parts.append(f"round {view.round}")
    suffix = "".join(f" · {part}" for part in parts)
    return cut(model.table, width - len(suffix)) + suffix


def _draw_chat(canvas: Canvas, layout: Layout, free_y: int, log: ChatLog) -> Rect:
    """Under the players if there is room, or else under the words. Gives the words' room."""
    side, words = layout.side, layout.words
    if (free := side.bottom - free_y - 1) >= 3:
        said = log.lines(side.width, free, free)
        top = free_y + 1 if layout.is_wide else side.bottom - len(said)
        canvas.lines(side._replace(y=top), said)
        return words
    said = log.lines(words.width, 1, 2)
    words = words._replace(height=words.height - len(said))
    canvas.lines(words._replace(y=words.bottom), said)
    return words


def _draw_words(canvas: Canvas, area: Rect, model: Model) -> None:
    view = model.view
    if model.ballot:
        _draw_vote(canvas, area, model, model.ballot)
    elif not model.between_rounds:
        if model.entry:
            model.entry.draw_words(canvas, area)
    else:
        tips: list[Line] = []
        if not view.round:
            variant = view.rules.variant
            welcome = f"Find {variant.language.name} words of {variant.shortest} letters or more in"
            welcome += " cubes that touch. Only the words that nobody else finds will score."
            tips = [[line] for line in ("", *wrap(welcome, min(area.width, 60)), "")]
        if len(view.rows) == 1 and model.me:
            tips += [[(line, NOTE)] for line in wrap(BOT_TIP, area.width)]
        if view.round:
            area = area._replace(height=area.height - len(tips))
            model.pager.draw(canvas, area)
            area = area._replace(y=area.bottom)
        canvas.lines(area, tips)


def _draw_vote(canvas: Canvas, area: Rect, model: Model, ballot: BallotView) -> None:
    left = len(ballot.to_decide())
    heading = f"In no dictionary: {counted(len(ballot.words), 'word')}"
    worth = f" · {ballot.word} would score {fibonacci_points(ballot.word)}"
    to_go = f" · {left} for you to decide" if left else ""
    canvas.put(area.x, area.y, (heading, NOTE), to_go, (worth, FAINT), right=area.right)
    top = area.y + 2 + ballot.draw(canvas, Rect(area.x, area.y + 1, area.width, area.height - 2))
    if area.bottom - top >= 3:
        model.pager.draw(canvas, Rect(area.x, top, area.width, area.bottom - top))


def _draw_prompt(canvas: Canvas, y: int, model: Model, left: float | None) -> None:
    phase, status = model.view.phase, model.status
    if model.typing and model.entry:
        model.entry.draw_prompt(canvas, y)
    elif model.pager.finding and (phase is Phase.INVITING or not model.me):
        model.pager.draw_prompt(canvas, y)
    elif not model.me:
        canvas.put(1, y, ("You are watching.", FAINT))
    elif status:
        asking = status in (Status.INVITED, Status.DECIDING)
        x = canvas.put(1, y, (_question(model, status), ACCENT if asking else PLAIN))
        if left is not None and phase in (Phase.INVITING, Phase.VOTING):
            lead = "starting in " if phase is Phase.INVITING else ""
            canvas.put(x + 2, y, (f"{lead}{whole_seconds(canvas, left)} s", FAINT))


def _question(model: Model, status: Status) -> str:
    word = model.ballot.word if model.ballot else ""
    if model.ballot and not model.ballot.is_open(model.ballot.place):
        return f'"{word}" is settled: {model.finds[word].verdict}.'
    if status is Status.DECIDING and word in model.past_votes:
        keys = f"{YES.key}, {NO.key}, {ABSTAIN.key}; {AS_BEFORE.key} for {model.past_votes[word]}"
        return f'Is "{word}" a word? ({keys}, as before)'
    if status is Status.DONE and model.view.phase is Phase.PLAYING:
        return f"You are done. The round ends when all are, or {PLAY_ON.key} takes you back in."
    if model.view.phase is Phase.DEALING:
        return "Shaking the tray…"
    if status is Status.PASSING and not model.between_rounds:
        return "You are sitting this round out."
    rematch = f"  {PLAY.key} asks for a rematch" if summary.series_is_over(model.view) else ""
    return {
        Status.INVITED: f"Ready? ({PLAY.key}, {PASS.key}, {QUIT.key}){rematch}",
        Status.READY: "You are ready. Waiting for the others.",
        Status.PASSING: f"You will sit this round out. Press {PLAY.key} to play after all.",
        Status.VIEWING: "You are watching this round, and can play the next.",
        Status.DECIDING: f'Is "{word}" a word? ({YES.key}, {NO.key}, {ABSTAIN.key})',
        Status.YES: "You voted yes. You can change that until all agree.",
        Status.NO: "You voted no. You can change that until all agree.",
        Status.ABSTAINS: "You abstained. You can change that until all agree.",
        Status.AUTHOR: "The others are voting on your word.",
    }.get(status, "Time! Waiting for the others.")
