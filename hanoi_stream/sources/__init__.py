"""Whatever the user named, opened as a source."""
