"""Runs the user's own program, and finds the calls behind each move that it prints.

- `languages` holds the tracers, which write records from inside the program.
- `running` starts a program under its tracer, and stops it at a limit.
- `analysis` reads the records: where each move was printed, and which call is wrong.

No server may import this package, since it runs code.
"""
