"""What to show and say, without Qt. The window and the terminal both use it."""
