"""`python -m gameparlor.server`, which is how a client starts a casual server."""

from gameparlor.server.cli import main

raise SystemExit(main())
