"""Events and their bytes. Pure: no I/O and no clock."""
