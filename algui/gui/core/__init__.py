"""What all panels build on: the store, background jobs, the theme and the action table."""
