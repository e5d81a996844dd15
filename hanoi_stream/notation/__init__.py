"""Moves as text, written and read. Pure: no I/O and no clock."""
