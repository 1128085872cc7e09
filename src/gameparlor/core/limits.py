"""Every limit that the server enforces. Each is set well above real use."""

from msgspec import Struct

REQUEST_BYTES = 4 * 1024  # one frame from a client
REPLY_BYTES = 2 * 1024 * 1024  # one frame from the server: a full table's results fit
UNSENT_BYTES = 4 * 1024 * 1024  # waiting for one client to read

MESSAGES_PER_SECOND = 100
MESSAGE_BURST = 1200  # a round's words can be pasted, and sent again after a drop
WORDS_PER_ROUND = 500
BALLOT_WORDS = 1000
ROUND_SECONDS = 3600
CHAT_LENGTH = 200
CHATS_PER_SECOND = 2
CHAT_BURST = 20
NAME_LENGTH = 32  # of a player or a table

HELLO_SECONDS = 10
PING_SECONDS = 10
SILENT_SECONDS = 25  # after which either end takes the other for dead

SEATS_PER_TABLE = 32
BOTS_PER_TABLE = 5
WATCHERS_PER_TABLE = 50
TABLES = 10_000
NAMES_PER_ACCOUNT = 200
KEYS_PER_ACCOUNT = 20
IGNORED_PER_ACCOUNT = 500

MATCH_BYTES_PER_GAME = 4500  # a player's share of a larger record counts as several games

PROVISIONAL_MATCHES = 5  # a name is provisional until it has this many rated ones

KEPT_SECONDS = 30 * 24 * 3600  # an unfinished game waits this long for its players
KEPT_AT_A_TABLE = 200  # unfinished games; and as many cards that are not yet in their score files


class Quota(Struct, frozen=True, forbid_unknown_fields=True):
    """What one account, one Unix user or one address may take."""

    seats: int  # those that wait for a dropped player too, so it is also a limit on open tables
    seats_at_a_table: int
    stored_tables: int
    joins_an_hour: int
    games_an_hour: int
    connections: int = 200  # these are met before the account is known
    new_names_an_hour: int = 200
    guesses_an_hour: int = 20  # wrong codes, for a private table or a link


QUOTAS = {
    "account": Quota(24, 6, 50, 600, 300),
    "user": Quota(36, 8, 100, 1000, 500, connections=30),
    "address": Quota(400, 24, 500, 6000, 5000),  # one may be a whole campus
}
