"""Games on a server: a move log that grows by a player's requests."""
