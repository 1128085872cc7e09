"""parlor-server: connections, tables and storage. It knows no game's rules."""
