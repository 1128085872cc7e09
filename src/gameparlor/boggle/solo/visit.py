"""Solo play from the lobby or over SSH, where no option may name a file."""

from collections.abc import Callable

from gameparlor import __version__
from gameparlor.boggle.options import HELP, Options
from gameparlor.boggle.solo import records
from gameparlor.boggle.solo.app import SoloApp
from gameparlor.boggle.solo.dealer import Dealer
from gameparlor.boggle.words.definitions import require_definition
from gameparlor.client.player import Player
from gameparlor.errors import TextToShow
from gameparlor.ui.host import Host

VISITORS_MAY_USE = (
    "-B",
    "-c",
    "-s",
    "-t",
    "-w",
    "--size",
    "--language",
    "--untimed",
    "--stats",
    "--define",
    "-h",
    "--help",
    "--version",
)


def prepare(arguments: list[str], player: Player) -> Callable[[Host], SoloApp]:
    options = Options(arguments, allowed=VISITORS_MAY_USE)
    if options.help or options.version:
        raise TextToShow(HELP if options.help else f"boggle {__version__}\n")
    if options.define is not None:
        raise TextToShow(require_definition(options.define))
    if options.stats:
        raise TextToShow(records.report(player.data_dir))
    dealer = Dealer(options, None)
    first = dealer.first_deal(player.data_dir)
    return lambda host: SoloApp(host, dealer, first, player.data_dir)
