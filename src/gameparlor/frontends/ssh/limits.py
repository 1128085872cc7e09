"""What SSH visitors may take of one worker. The server's own quotas apply to them too."""

LOGIN_SECONDS = 60  # until a command has started, with time to look at the host key
ARRIVING = 500  # connections that are not that far yet. Past this, the oldest is dropped.
ARRIVING_FROM_AN_ADDRESS = 60
AUTH_ATTEMPTS = 32  # an agent may offer many keys before a member's
CHANNELS_PER_CONNECTION = 10  # for ControlMaster, as sshd allows
KEEPALIVE_SECONDS = 30

COMMAND_LENGTH = 1000
WINDOW_BYTES = 2**15  # of keys, on their way or waiting their turn
PASTE_BYTES = 2**13
BYTES_AT_ONCE = 256  # of keys, before other visitors have a turn
UNREAD_BYTES = 2**16  # of output, past which nothing more is drawn
IDLE_WARNING_SECONDS = 60
PROMPT_TIMEOUT_SECONDS = 300

FILE_BYTES = 2**20  # kept for one key
NEW_FOLDERS_PER_HOUR = 200  # from one address
