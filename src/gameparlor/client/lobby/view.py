"""The lobby's screen."""

from gameparlor.client import reports
from gameparlor.client.chat import Chat
from gameparlor.client.lobby.model import Kind, Model, Offer
from gameparlor.client.lobby.modes import TURN_PAGE, Action
from gameparlor.ui.bindings import Command
from gameparlor.ui.canvas import Canvas, Rect
from gameparlor.ui.style import ACCENT, BOLD, CHOSEN, FAINT, GOOD, NOTE, PLAIN, Line
from gameparlor.ui.text import cut, pad, wrap
from gameparlor.ui.widgets import draw_frame, draw_overflow, whole_seconds

RULES = """\
Choose a line with the arrow keys or the mouse. A lounge is open to
everyone. Whoever opens another table owns it, and may make it private.
When you leave a game you come back here."""

LEADERS = 3


def draw(canvas: Canvas, model: Model, chat: Chat, notice: Line, now: float) -> None:
    company, side_width = model.company, 22 if canvas.width < 100 else 32
    here = f" · {company.playing:,} playing · {company.idle:,} in the lobby" if company.idle else ""
    x = canvas.put(1, 0, ("gameparlor", BOLD), (here, FAINT))
    if model.name:
        you = cut(model.name, canvas.width - x - 11)
        canvas.button(x + 2, 0, Command(Action.RENAME), ("you are ", FAINT), (you, ACCENT))
    lines = _lines(canvas, model, now - model.page_at)
    height = max(16, min(len(lines) + 2, canvas.height - 7))
    left = Rect(0, 1, canvas.width - side_width, height)
    _draw_offers(canvas, draw_frame(canvas, left, "Play", clear=False), lines, model.current)
    _draw_side(canvas, Rect(left.right + 1, 1, side_width - 2, height), model)
    talk = Rect(1, left.bottom, canvas.width - 2, canvas.height - left.bottom - 2)
    canvas.lines(talk, chat.log.lines(talk.width, talk.height, talk.height))
    if chat.typing:
        chat.draw_field(canvas, Rect(1, talk.bottom, talk.width))
    else:
        canvas.put(1, talk.bottom, *notice)


def _lines(canvas: Canvas, model: Model, elapsed: float) -> list[tuple[Offer | None, str, Line]]:
    """Each has its offer, if it can be chosen, and then its label and its remarks."""
    lines: list[tuple[Offer | None, str, Line]] = []
    for offer in model.offers():
        if offer.kind is Kind.OPEN:
            page = model.page
            note = f"page {page.page + 1} of {page.pages} · {TURN_PAGE.all_keys}"
            lines.append((None, "", [(note, FAINT)] if page.pages > 1 else []))
        lines.append((offer, *_describe(canvas, model, offer, elapsed)))
    return lines


def _describe(canvas: Canvas, model: Model, offer: Offer, elapsed: float) -> tuple[str, Line]:
    match offer.kind:
        case Kind.RESUME:
            return f"{offer.game} {offer.table}", [("Resume your unfinished game", NOTE)]
        case Kind.OPEN:
            return "Open a table", [("for anyone, or friends only", FAINT)]
        case Kind.COMPUTERS:
            return f"{offer.game} vs computers", []
        case Kind.PERSONAL:
            return f"The {offer.game} board", [(model.games[offer.game].blurb, FAINT)]
        case Kind.SOLO:
            return f"{offer.game} alone", [(model.solo_games[offer.game].blurb, FAINT)]
    label = f"{offer.game} {offer.table}"
    if not (listing := model.listing(offer)):
        return label, [(model.games[offer.game].blurb, FAINT)]
    left = listing.seconds_left and whole_seconds(canvas, listing.seconds_left - elapsed)
    style = GOOD if listing.activity == "gathering" else FAINT
    return label, [(reports.activity(listing, left), style), " ", ", ".join(listing.players)]


def _draw_offers(
    canvas: Canvas, area: Rect, lines: list[tuple[Offer | None, str, Line]], current: Offer | None
) -> None:
    at = next((index for index, line in enumerate(lines) if current and line[0] == current), 0)
    width = 21 if area.width < 70 else 32
    first_index = max(0, at - area.height + 1)
    draw_overflow(canvas, area, first_index, len(lines))
    for y, (offer, label, remarks) in enumerate(lines[first_index:][: area.height], area.y):
        is_current = offer is not None and offer == current
        mark = "→" if is_current else " ", ACCENT
        spans = mark, (pad(label, width), CHOSEN if is_current else PLAIN), " ", *remarks
        canvas.put(area.x - 1, y, *spans, right=area.right + 1)
        if offer:
            canvas.clickable(Rect(area.x - 1, y, area.width), Command(Action.GO, offer))


def _draw_side(canvas: Canvas, area: Rect, model: Model) -> None:
    boards: list[Line] = []
    for game, leaders in model.leaders.items():
        boards += [[], [(f"Best at {game}", BOLD)]] if leaders else []
        for one in leaders[:LEADERS]:
            rating = f"{one.rating:>5}{'?' if one.provisional else ''}"
            boards.append([pad(one.name, area.width - 6), (rating, FAINT)])
    company, room = model.company, max(1, area.height - len(boards) - 1)
    names = wrap(", ".join(reversed(company.idle_names)), area.width)
    if len(names) > room or company.idle > len(company.idle_names):
        names = [*names[: room - 1], f"{company.idle:,} in all"]
    canvas.lines(area, [[("In the lobby", BOLD)], *([line] for line in names), *boards])
