"""A server's named streams: sessions, games, and the storage that keeps them."""
