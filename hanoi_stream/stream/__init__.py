"""What every source of moves has in common, and pacing."""
