"""The public functions, and `Game`. The package's own `__init__` exports them."""
