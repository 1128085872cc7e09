"""mboggle on the server: the table, its rounds and votes, and its computer players."""
