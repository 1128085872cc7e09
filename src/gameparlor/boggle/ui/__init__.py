"""mboggle's app, and the parts of the screen that solo play shares with it."""
