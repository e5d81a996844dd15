"""Live sessions: a move log that all subscribers follow on one timeline."""
