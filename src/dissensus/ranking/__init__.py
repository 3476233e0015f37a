"""From preferences to a tally, and from the tally to rankings."""
