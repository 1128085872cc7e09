"""Scripts that make the sounds and screenshots, and the harness that drives the real commands."""
