"""Runs of experiments as terminal summaries, JSON and CSV."""
