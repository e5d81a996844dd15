"""Live sessions: a move log and a shared schedule, whose timeline a store keeps."""
