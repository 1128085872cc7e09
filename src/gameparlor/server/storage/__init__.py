"""The server's SQLite file, and the thread that works on it."""
