"""What the canvas shows, and where."""
