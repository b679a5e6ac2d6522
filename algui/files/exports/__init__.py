"""Writes labels, lines and trees."""
