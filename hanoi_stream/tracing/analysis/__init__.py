"""What a transcript says about a program. Pure: no I/O, and no program is run."""
