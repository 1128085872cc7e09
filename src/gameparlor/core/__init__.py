"""What the server, the clients and every game share."""
