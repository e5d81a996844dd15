"""The viewer and the game in a terminal."""
