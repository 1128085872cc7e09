"""What the SSH door keeps in the server's data directory."""

HOST_KEY = "parlor.ssh-host-key"
VISITORS = "parlor.visitors"  # a folder for each key that has files
GUESTS = "parlor.guests"  # a folder for each worker, in which a guest's files last for one visit
