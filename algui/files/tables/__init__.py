"""Reads tables, arrays and folders into pools."""
