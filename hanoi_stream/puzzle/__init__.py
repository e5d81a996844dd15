"""Positions, rules and the solver. Pure: no I/O and no clock."""
