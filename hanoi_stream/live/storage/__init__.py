"""Where sessions and games are kept: files on one server, NATS in a cluster."""
