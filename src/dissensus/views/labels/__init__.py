"""Labels and classifiers as sentences, terminal summaries, JSON and CSV."""
