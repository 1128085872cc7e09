"""What every game's client needs: a server, an identity and a seat."""
