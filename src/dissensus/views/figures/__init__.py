"""Figures: their content is computed here once, for pages and for Matplotlib alike."""
