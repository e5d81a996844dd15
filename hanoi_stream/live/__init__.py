"""Live sessions: a timeline, kept in a store, that subscribers follow."""
