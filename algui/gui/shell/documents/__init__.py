"""Opening, saving and exporting work."""
