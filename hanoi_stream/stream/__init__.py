"""How moves become a stream: a move log, a playhead, and a subscriber to both."""
