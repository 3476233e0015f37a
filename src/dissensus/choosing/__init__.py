"""From votes to a final list, within a number of places or a budget."""
