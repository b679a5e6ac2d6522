"""Drawings as SVG, without Qt: for papers, notebooks and exported pages."""
