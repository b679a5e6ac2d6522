"""Saved work: the database, its schemas and their migrations."""
