"""Opens what the user named: a puzzle, a URL, a recording or a move list."""
