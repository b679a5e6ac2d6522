"""Widgets, fields, plots and icons that every workspace shares."""
