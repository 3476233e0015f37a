"""Raters' labels, and the texts that they are about."""
