"""The `.hanoi` file: its format, reader and writer."""
