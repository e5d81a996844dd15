"""What differs between operating systems. No other package asks which one it is on.

Each function behaves the same on all of them, unless its docstring says otherwise.
"""
