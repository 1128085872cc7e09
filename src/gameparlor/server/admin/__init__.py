"""parlor-admin, and its other half in the server."""
