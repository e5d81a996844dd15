"""Reading a move list. Pure: no I/O and no clock.

Reading goes through these modules in turn:

- `finder` picks the answer among a text's lists, which `lines` and `brackets` find.
- `tokens` splits each line, and `patterns` works out which tokens make up a move.
- `records` reads tables and objects, and `shown_pegs` the pegs that a list shows.
- `listing` collects one list's moves, with all that was odd about it.
- `meaning` settles the puzzle, and what the numbers and names stand for.
"""
