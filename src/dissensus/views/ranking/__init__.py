"""Rankings and comparisons as sentences, terminal summaries, JSON and CSV."""
