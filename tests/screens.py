"""Plays an app directly, with no terminal and no threads."""

from gameparlor.core.messages import Admitted
from gameparlor.frontends.keyboard import Keyboard
from gameparlor.ui.canvas import flatten
from gameparlor.ui.events import Alt, Click, Key, Paste


class FakeServer:
    def __init__(self, send, casual_host=None):
        self.send, self.casual_host, self.admission = send, casual_host, Admitted()


class FakeHost:
    has_speakers = True
    link_is_slow = False

    def __init__(self, clock=None):
        self.now = 0.0
        self.clock = clock or (lambda: self.now)
        self.bells, self.sounds = 0, []
        self.opened_apps = []
        self.held_jobs = None  # make it a list, and background work waits there

    def offload(self, work):
        if self.held_jobs is None:
            work()()
        else:
            self.held_jobs.append(work)

    def finish_jobs(self):
        jobs, self.held_jobs = self.held_jobs, None
        for work in jobs:
            work()()

    def open(self, app):
        self.opened_apps.append(app)

    def repaint(self):
        pass

    def suspend(self):
        pass

    def ring(self):
        self.bells += 1

    def play_sound(self, samples):
        self.sounds.append(samples)


def shown(app, width=80, height=24, **options):
    return str(app.render(width, height, **options))


def cells(app, width=80, height=24):
    """Each row, as pairs of a character and its style."""
    rows = app.render(width, height).rows
    return [list(zip(*flatten(row, width), strict=True)) for row in rows]


def styled(app, wanted, rows=slice(None)):
    """The characters on the screen that have a style, less the spaces."""
    chars = (char for row in cells(app)[rows] for char, style in row if style == wanted)
    return "".join(chars).replace(" ", "")


def press(app, *keys):
    """Each argument is one event, or a string of characters to type."""
    for chunk in keys:
        for event in [chunk] if isinstance(chunk, (Key, Alt, Paste)) else chunk:
            app.handle(event)


def feed_input(app, text):
    """Give `app` the events that `text` decodes to, if a terminal sends it in one write."""
    keyboard = Keyboard()
    for event in keyboard.feed(text.encode()) + keyboard.flush():
        app.handle(event)


def click(app, text, dx=0, size=(80, 24)):
    lines = shown(app, *size).split("\n")
    app.handle(next(Click(s.index(text) + dx, y) for y, s in enumerate(lines) if text in s))
