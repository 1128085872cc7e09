"""`boggle -b`."""
