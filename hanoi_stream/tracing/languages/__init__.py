"""The tracers, which run inside the user's program."""
