"""The games of the parlor. The server and the front ends know them only from this list."""

from gameparlor.boggle.game import DAILY, MBOGGLE, SOLO_BOGGLE
from gameparlor.dicey.game import DICEY

GAMES = (MBOGGLE, DICEY, DAILY)
SOLO_GAMES = (SOLO_BOGGLE,)
