"""Ranks, ratings and comparisons: a file for each layout."""
