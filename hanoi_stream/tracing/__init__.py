"""Runs the user's own program, and finds the calls behind each move that it prints.

- `python_tracer.py` and `Tracer.java` run in the program's process, and write records.
- `running` starts one of them, and stops it at a limit. `transcript` holds the records.
- `printed` finds where each move was printed, and `roles` what the parameters mean.
- `blame` names the call that is wrong, and `trace` puts it all together.

No server may import this package, since it runs code.
"""
