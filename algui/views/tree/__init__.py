"""Query trees as diagrams."""
