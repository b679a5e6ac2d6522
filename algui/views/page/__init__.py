"""Pages for students: one HTML file that needs no server and no network."""
